import type { SeedRows } from "../../src/define.js";
import type { Passenger, Reservation, User } from "./records.js";
import type { AirlineSchema, Cabin, FlightStatus } from "./schema.js";

export interface ScheduledFlight {
  flight_number: string;
  origin: string;
  destination: string;
  scheduled_departure_time_est: string;
  scheduled_arrival_time_est: string;
  dates: Record<
    string,
    { status: FlightStatus; available_seats?: Record<Cabin, number>; prices?: Record<Cabin, number> }
  >;
}

/** A database as nested records, the form that τ²-bench stores and the generator builds. */
export interface Records {
  flights: readonly ScheduledFlight[];
  users: readonly User[];
  reservations: readonly Reservation[];
}

const personRow = ({ first_name, last_name, dob }: Passenger) => ({ firstName: first_name, lastName: last_name, dob });

export function rowsOf({ flights, users, reservations: unsorted }: Records): SeedRows<AirlineSchema> {
  // Row order is the only record of the order in which a profile lists its reservations.
  const rank = new Map(users.flatMap((user) => user.reservations).map((id, at) => [id, at]));
  const rankOf = ({ reservation_id }: Reservation) => rank.get(reservation_id) ?? rank.size;
  const reservations = unsorted.toSorted((a, b) => rankOf(a) - rankOf(b));
  const itemRows = <Row>(rows: (reservation: Reservation) => Row[]) =>
    reservations.flatMap((reservation) =>
      rows(reservation).map((row, position) => ({ reservationId: reservation.reservation_id, position, ...row })),
    );

  return {
    flights: flights.map((flight) => ({
      number: flight.flight_number,
      origin: flight.origin,
      destination: flight.destination,
      departs: flight.scheduled_departure_time_est,
      arrives: flight.scheduled_arrival_time_est,
    })),
    departures: flights.flatMap(({ flight_number, dates }) =>
      Object.entries(dates).map(([date, { status, available_seats: seats, prices }]) => ({
        flightNumber: flight_number,
        date,
        status,
        ...(seats && { basicSeats: seats.basic_economy, economySeats: seats.economy, businessSeats: seats.business }),
        ...(prices && {
          basicPrice: prices.basic_economy,
          economyPrice: prices.economy,
          businessPrice: prices.business,
        }),
      })),
    ),
    users: users.map(({ user_id, name, address, email, dob, membership }) => ({
      id: user_id,
      ...personRow({ ...name, dob }),
      ...address,
      email,
      membership,
    })),
    paymentMethods: users.flatMap(({ user_id, payment_methods }) =>
      Object.values(payment_methods).map((method) => ({
        userId: user_id,
        id: method.id,
        source: method.source,
        ...(method.source === "credit_card"
          ? { brand: method.brand, lastFour: method.last_four }
          : { balance: method.amount }),
      })),
    ),
    savedPassengers: users.flatMap(({ user_id, saved_passengers }) =>
      saved_passengers.map((saved, position) => ({ userId: user_id, position, ...personRow(saved) })),
    ),
    reservations: reservations.map((reservation) => ({
      id: reservation.reservation_id,
      userId: reservation.user_id,
      origin: reservation.origin,
      destination: reservation.destination,
      flightType: reservation.flight_type,
      cabin: reservation.cabin,
      createdAt: reservation.created_at,
      totalBags: reservation.total_baggages,
      paidBags: reservation.nonfree_baggages,
      insurance: reservation.insurance,
      status: reservation.status,
    })),
    legs: itemRows(({ flights }) =>
      flights.map(({ flight_number, date, price }) => ({ flightNumber: flight_number, date, price })),
    ),
    passengers: itemRows(({ passengers }) => passengers.map(personRow)),
    payments: itemRows(({ payment_history }) =>
      payment_history.map(({ payment_id, amount }) => ({ methodId: payment_id, amount })),
    ),
  };
}
