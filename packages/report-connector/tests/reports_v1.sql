PRAGMA user_version = 1;
CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT, plan TEXT NOT NULL, answered_at REAL NOT NULL,
    open_for REAL NOT NULL);
CREATE TABLE answers (run INTEGER, question TEXT, answer BLOB NOT NULL, PRIMARY KEY (run, question));
CREATE TABLE readings (
    owner TEXT, series TEXT, run INTEGER, at REAL NOT NULL, value TEXT NOT NULL, PRIMARY KEY (owner, series, run));
CREATE TABLE saved (
    id INTEGER PRIMARY KEY AUTOINCREMENT, owner TEXT NOT NULL, name TEXT NOT NULL, kind TEXT NOT NULL,
    plan TEXT NOT NULL, ran_at REAL, whole_at REAL, levels TEXT NOT NULL DEFAULT '{}',
    UNIQUE (owner, name));
INSERT INTO sqlite_sequence VALUES ('runs', 3);
INSERT INTO readings VALUES
    ('', '["position", "wb", "1", "кружка", "Москва"]', 1, 1700000000, '[7, 100]'),
    ('', '["price", "wb", "1", null, "Москва", "RUB"]', 2, 1700000000, '1000'),
    ('', '["assortment", "wb", "5", "Москва"]', 3, 1700000000,
     '{"whole": true, "goods": {"1": ["Кружка", null, 1000, null], "2": ["Термос", null, 2000, 1960]}}');
INSERT INTO saved (owner, name, kind, plan) VALUES
    ('', 'Позиции', 'positions', '{"csv":false,"products":{"wb":["1"]},"keywords":["кружка"],"cities":[null],"depth":300}'),
    ('', 'Цены', 'prices', '{"csv":false,"items":[{"shop":"wb","product":"1","recommended":950}],"city":null}'),
    ('', 'Сосед', 'assortment', '{"csv":false,"shop":"wb","seller":"5","city":"Москва"}'),
    ('', 'Отзывы', 'reviews', '{"csv":false,"shop":"wb","product":"1","stars":[1,2],"since":"2023-01-01","until":null}'),
    ('', 'Ниша', 'niche', '{"csv":false,"shop":"wb","query":"кружка","category":null,"city":null,"depth":300}');
