"""The five reports. Each is a `Plan` whose `study` reads the shops and lays out its sheets."""
