-- history.db as schema 1 wrote it. Never edit this: every later release must open it.
CREATE TABLE products (
    id INTEGER PRIMARY KEY, source TEXT NOT NULL, item TEXT NOT NULL, currency TEXT NOT NULL, title TEXT,
    url TEXT, UNIQUE (source, item));
CREATE TABLE prices (
    product INTEGER NOT NULL, kind TEXT NOT NULL, region TEXT NOT NULL, origin TEXT NOT NULL,
    step INTEGER NOT NULL, price NUMERIC NOT NULL, first_seen INTEGER NOT NULL, last_seen INTEGER NOT NULL,
    days INTEGER NOT NULL, PRIMARY KEY (product, kind, region, origin, step)) WITHOUT ROWID;
CREATE INDEX prices_by_age ON prices (last_seen);
CREATE TRIGGER forget_product AFTER DELETE ON prices
    WHEN NOT EXISTS (SELECT 1 FROM prices WHERE product = OLD.product)
    BEGIN DELETE FROM products WHERE id = OLD.product; END;
INSERT INTO products VALUES (1, 'ozon', '1', 'RUB', 'Чайник', 'https://ozon.test/1');
INSERT INTO prices VALUES (1, 'ordinary', 'Москва', 'card', 0, 1000, strftime('%s', 'now', '-9 days'), strftime('%s', 'now', '-2 days'), 2);
PRAGMA user_version = 1;
