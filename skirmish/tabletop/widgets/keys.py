"""Keys that mean the same on any keyboard, and that do not go off by accident."""

import pygame

_REPEATING = {
    *(pygame.K_LEFT, pygame.K_RIGHT, pygame.K_UP, pygame.K_DOWN, pygame.K_PAGEUP, pygame.K_PAGEDOWN),
    *(pygame.K_z, pygame.K_y),
}
_WITH_CONTROL = {pygame.K_z, pygame.K_y, pygame.K_s}  # these mean the same in every program
_CHORDS = pygame.KMOD_CTRL | pygame.KMOD_GUI | pygame.KMOD_ALT
_SAME = {
    pygame.K_KP_ENTER: pygame.K_RETURN,
    pygame.K_PLUS: pygame.K_EQUALS,
    pygame.K_KP_PLUS: pygame.K_EQUALS,
    pygame.K_KP_MINUS: pygame.K_MINUS,
}


def in_latin(event: pygame.Event) -> pygame.Event:
    """A letter of another alphabet becomes the Latin one in its place."""
    place = getattr(event, "scancode", 0) - pygame.KSCAN_A
    foreign = not 0 < event.key < 128 and 0 <= place < 26
    key = pygame.K_a + place if foreign else _SAME.get(event.key, event.key)
    return pygame.Event(event.type, {"mod": 0, "unicode": ""} | event.dict | {"key": key})


def is_shortcut(event: pygame.Event, repeated: bool) -> bool:
    if event.mod & _CHORDS and (event.key not in _WITH_CONTROL or event.mod & pygame.KMOD_ALT):
        return False
    return not repeated or event.key in _REPEATING
