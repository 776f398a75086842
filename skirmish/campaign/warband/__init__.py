"""The warband: its soldiers, what they carry and learn, and what pay can buy."""
