"""Asking hh.ru: requests, their errors, and the tokens that go with them."""
