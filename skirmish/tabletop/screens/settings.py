"""The box in which the settings are changed."""

from functools import partial

from pygame import FRect

from skirmish.tabletop import sound
from skirmish.tabletop.settings import CHOICES, Settings
from skirmish.tabletop.widgets import theme
from skirmish.tabletop.widgets.canvas import Canvas
from skirmish.tabletop.widgets.modals import Modal


class SettingsBox(Modal):
    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def _change(self, name: str, value: object) -> None:
        self._settings.change(name, value)
        if name == "volume":
            sound.play("dice", self._settings.volume)

    def draw(self, canvas: Canvas) -> None:
        room = canvas.dialog("Settings", 560, 164 + 40 * len(CHOICES))
        for row, (name, (label, values)) in enumerate(CHOICES.items()):
            top, width = room.top + 40 * row, (room.width - 116) / len(values)
            canvas.text(label, room.left, top + 15, 14)
            for place, (word, value) in enumerate(values.items()):
                box = FRect(room.left + 120 + place * width, top, width - 4, 30)
                canvas.button(word, box, partial(self._change, name, value), value == getattr(self._settings, name))
        note = "They are remembered, and none of them changes how a battle goes."
        canvas.text(note, room.left, room.bottom - 58, 13 * canvas.text_size, theme.FAINT, width=room.width)
        canvas.button_row(room.inflate(-380, 0), [("Close", self.close)])
