-- A trigger fills a column, which stands in for DEFAULT nextval().
CALL seq_create('ticket', '{"format": "T-{n:5}"}');

CREATE TABLE tickets (code VARCHAR(20) NOT NULL DEFAULT '' PRIMARY KEY, subject VARCHAR(100) NOT NULL);

DELIMITER //
CREATE TRIGGER tickets_code BEFORE INSERT ON tickets FOR EACH ROW
  IF NEW.code = '' THEN
    SET NEW.code = seq_nextcode('ticket');
  END IF //
DELIMITER ;

INSERT INTO tickets (subject) VALUES ('printer on fire'), ('forgot password');
INSERT INTO tickets (code, subject) VALUES ('OLD-7', 'brings its own code');

SELECT code, subject FROM tickets ORDER BY code;
