"""The frozen `Project`: data, settings, view and scenes. It is the unit of undo, of saving and of lessons."""
