INSERT INTO riders VALUES ('R-17', 'Mara Oyelaran', 'mara@example.com'), ('R-42', 'Jonas Reyes', 'jonas@example.com');
INSERT INTO bikes VALUES ('B-110', 'city', 12), ('B-230', 'cargo', 28), ('B-350', 'tandem', 22);
INSERT INTO bookings VALUES
  ('K-5081', 'R-42', 'B-110', '2025-06-07', '2025-05-20 09:12:00'),
  ('K-5127', 'R-42', 'B-350', '2025-06-21', '2025-05-28 17:40:00');
