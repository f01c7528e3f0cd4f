-- Stands for a shop at work. Each time, two products come, one changes its price and one goes.
CREATE TABLE IF NOT EXISTS products (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  name VARCHAR(40),
  price INTEGER,
  changed VARCHAR(23) DEFAULT (strftime('%Y-%m-%d %H:%M:%f', 'now'))
);
INSERT INTO products (name, price)
  SELECT * FROM (VALUES ('茶壶', 89), ('Wok', 156), ('Ladle', 25)) WHERE NOT EXISTS (SELECT 1 FROM products);
INSERT INTO products (name, price) VALUES ('Cup', 12), ('Bowl', 18);
DELETE FROM products WHERE id = (SELECT min(id) FROM products WHERE id > 2);
UPDATE products SET price = price + 1, changed = strftime('%Y-%m-%d %H:%M:%f', 'now') WHERE id = 1;
