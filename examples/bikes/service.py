"""A bike hire service that knows nothing of tausim or MCP. It stands for the code that you already have."""

import sqlite3
import uuid
from typing import Any

Row = dict[str, Any]

TABLES = """
CREATE TABLE riders (id TEXT PRIMARY KEY, name TEXT NOT NULL, email TEXT NOT NULL UNIQUE);
CREATE TABLE bikes (id TEXT PRIMARY KEY, kind TEXT NOT NULL, daily_price REAL NOT NULL);
CREATE TABLE bookings (
    id TEXT PRIMARY KEY,
    rider_id TEXT NOT NULL REFERENCES riders,
    bike_id TEXT NOT NULL REFERENCES bikes,
    day TEXT NOT NULL CHECK (day IS date(day)),
    made_at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    UNIQUE (bike_id, day)
);
"""


class HireError(Exception):
    """A request that cannot be met."""


class BikeHire:
    def __init__(self, path: str) -> None:
        self.db = sqlite3.connect(path, check_same_thread=False, isolation_level=None)
        self.db.row_factory = sqlite3.Row
        self.db.executescript(f"PRAGMA foreign_keys = ON; {TABLES}")

    def query(self, sql: str, *values: str) -> list[Row]:
        return [dict(row) for row in self.db.execute(sql, values)]

    def find_rider(self, email: str) -> Row:
        """Find a rider by email address, with their bookings."""
        for rider in self.query("SELECT * FROM riders WHERE email = lower(?)", email):
            return {**rider, "bookings": self.query("SELECT * FROM bookings WHERE rider_id = ?", rider["id"])}
        raise HireError("No rider has that email address.")

    def list_bikes(self) -> list[Row]:
        """List the bikes and their prices."""
        return self.query("SELECT * FROM bikes")

    def book_bike(self, rider_id: str, bike_id: str, day: str) -> Row:
        """Book a bike for a day, written like 2025-06-14."""
        insert = "INSERT INTO bookings (id, rider_id, bike_id, day) VALUES (?, ?, ?, ?) RETURNING *"
        try:
            return self.query(insert, str(uuid.uuid4()), rider_id, bike_id, day)[0]
        except sqlite3.IntegrityError as error:
            raise HireError("The rider, bike or day is unknown, or the bike is taken.") from error

    def cancel_booking(self, booking_id: str) -> Row:
        """Cancel a booking."""
        for booking in self.query("DELETE FROM bookings WHERE id = ? RETURNING *", booking_id):
            return booking
        raise HireError(f"There is no booking {booking_id}.")
