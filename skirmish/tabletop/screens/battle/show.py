"""What makes a battle a show: the camera's direction, the turning point's slow motion, and the sounds."""

from skirmish.tabletop import sound
from skirmish.tabletop.screens.battle.game import Game
from skirmish.tabletop.screens.battle.panels.chart import Chances
from skirmish.tabletop.screens.battle.playback import Playback
from skirmish.tabletop.settings import Settings
from skirmish.tabletop.table.director import Director
from skirmish.tabletop.table.moment import Moment
from skirmish.tabletop.table.view import TableView

_FASTEST_FOLLOWED, _FASTEST_HEARD = 2.0, 4.0
_SLOW_MOTION = 0.55


class Show:
    """It is `turning` while the turning point of a battle that is only watched goes by."""

    def __init__(self, settings: Settings, game: Game, view: TableView, playback: Playback, chances: Chances) -> None:
        self._settings, self._game, self._view, self._playback, self._chances = settings, game, view, playback, chances
        self.director, self.turning = Director(view), False

    def advance(self, seconds: float, held: bool) -> Moment:
        """While it is `held`, only the camera moves."""
        settings, playback, before = self._settings, self._playback, self._playback.time
        turn = None if self._game.players else self._chances.turning_point()
        turning = turn is not None and turn[0] < before < turn[1]
        playback.advance(0 if held else seconds * (_SLOW_MOTION if turning and not settings.less_motion else 1))
        moment, self._view.calm = playback.timeline.moment(playback.time), settings.less_motion
        if playback.time > before:
            heard = playback.timeline.sounds(before, playback.time) if playback.speed <= _FASTEST_HEARD else set()
            heard |= {"turning"} if turning and not self.turning else set()
            if end := moment.position.result:
                won = end.winner in self._game.players or (end.winner and not self._game.players)
                heard.add("victory" if won else "defeat")
            for name in heard:
                sound.play(name, settings.volume)
        self.turning = turning
        follows = settings.follows and not settings.less_motion and playback.speed <= _FASTEST_FOLLOWED
        is_over = playback.at_end and (self._game.players_turn or self._game.to_place or moment.position.result)
        glide = 1000 if settings.less_motion else seconds * max(1.0, playback.speed)
        self.director.follow(moment.scene if follows and not is_over else None, glide)
        return moment
