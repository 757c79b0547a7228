// One row if the server has Graph Data Science.
SHOW FUNCTIONS YIELD name WHERE name = 'gds.version' RETURN name
