-- watches.db in format 1: a link that was sold out, a query with a problem and a note, and an event that waits.
CREATE TABLE watches (
    id INTEGER PRIMARY KEY AUTOINCREMENT, owner TEXT NOT NULL, wish TEXT NOT NULL, state TEXT NOT NULL,
    due_since REAL, tried_at REAL NOT NULL DEFAULT 0);
CREATE TABLE events (
    id INTEGER PRIMARY KEY AUTOINCREMENT, owner TEXT NOT NULL, event TEXT NOT NULL,
    reported INTEGER NOT NULL DEFAULT 0, unsent INTEGER NOT NULL, sent_to TEXT NOT NULL DEFAULT '',
    claimed_at REAL NOT NULL DEFAULT 0);
CREATE TRIGGER forget_event AFTER UPDATE ON events WHEN NEW.reported AND NOT NEW.unsent
    BEGIN DELETE FROM events WHERE id = NEW.id; END;
INSERT INTO watches (owner, wish, state) VALUES
    ('', '{"product":"https://wb.test/1","restock":true}',
     '{"status":"sold_out","checked_at":"2026-12-01T09:00:00+03:00","offer":{"source":"wb","currency":"RUB"},
       "met":[],"awaited":true,"heard":["wb/Москва"]}'),
    ('', '{"product":"rtx 5070","target_price":60000,"sources":["wb","ozon"],"perks":["ozon_card"]}',
     '{"status":"on_sale","problem":"No price from wb.","baseline":59000,"met":["target_price"],"awaited":false,
       "offer":{"source":"ozon","price":59000,"note":"It ships from abroad, so a customs duty may come on top."},
       "last_event":"2026-12-01T09:00:00+03:00 target_price","heard":["ozon/Москва"]}'),
    ('', '{"product":"switch 2","restock":true,"sources":["wb","ozon"]}',
     '{"status":"no_offers","met":[],"awaited":true,"heard":["ozon/Москва","wb/Москва"]}');
INSERT INTO events (owner, event, unsent) VALUES
    ('', '{"watch":2,"product":"rtx 5070","reasons":["target_price"],"at":"2026-12-01T09:00:00+03:00",
           "offer":{"source":"ozon","price":59000,"note":"The shop was not read in full, so check the price on its page."}}', 0);
PRAGMA user_version = 1;
