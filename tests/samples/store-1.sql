PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE facilitator (key TEXT NOT NULL);
CREATE TABLE reveals (study INTEGER REFERENCES studies ON DELETE CASCADE, project TEXT, PRIMARY KEY (study, project));
INSERT INTO "reveals" VALUES(1,'p1');
CREATE TABLE seats (
    study INTEGER REFERENCES studies ON DELETE CASCADE,
    name TEXT,
    voter TEXT,
    PRIMARY KEY (study, name),
    UNIQUE (study, voter)
);
INSERT INTO "seats" VALUES(1,'Ann',NULL);
INSERT INTO "seats" VALUES(1,'Bo',NULL);
CREATE TABLE steps (
    study INTEGER REFERENCES studies ON DELETE CASCADE,
    step INTEGER,
    document TEXT NOT NULL,
    PRIMARY KEY (study, step)
);
INSERT INTO "steps" VALUES(1,0,'{"name":"The introductory example","settings":{"variant":"uc","additivity":null,"veto":false,"method":"auto","completion":"recommended","strict":false,"time_limit":30.0,"seed":0},"constraints":[],"limits":[],"standing":"given","result":{"status":"exact","model":{"format":"ncs-model","version":1,"criteria":[{"name":"a","direction":"max","levels":[],"unit":""},{"name":"b","direction":"max","levels":[],"unit":""},{"name":"c","direction":"max","levels":[],"unit":""},{"name":"d","direction":"max","levels":[],"unit":""}],"categories":["★","★★","★★★"],"boundaries":[{"profile":{"a":{"from":4.0},"b":{"from":3.0},"c":{"from":2.0},"d":{"from":2.0}},"tolerated":null,"upset":{"kind":"minimal-sufficient","coalitions":[["a","d"],["b","d"]]}},{"profile":{"a":{"from":7.0},"b":{"from":8.0},"c":{"from":5.0},"d":{"from":8.0}},"tolerated":null,"upset":{"kind":"minimal-sufficient","coalitions":[["a","d"],["b","d"]]}}]},"ratings":6,"overruled":[],"cost":0.0,"lower_bound":0.0,"conflict":[],"conflict_minimal":false,"finished":true,"seconds":0.0,"formula":null},"scenarios":[]}');
INSERT INTO "steps" VALUES(1,1,'{"name":"Format 1","settings":{"variant":"uc","additivity":null,"veto":false,"method":"auto","completion":"recommended","strict":false,"time_limit":30.0,"seed":0},"constraints":[{"criterion":"d","category":null,"locked":false,"kind":"required"},{"criterion":"a","category":"★★","at_least":3.0,"at_most":null,"locked":false,"kind":"threshold"},{"criteria":["a","d"],"sufficient":true,"category":null,"locked":false,"kind":"coalition"},{"at_least":null,"at_most":2.0,"weight":null,"group":null,"category":"★★★","locked":false,"kind":"quota"}],"limits":[{"at_least":null,"at_most":12.5,"weight":"a","group":null}],"standing":"given","result":{"status":"exact","model":{"format":"ncs-model","version":1,"criteria":[{"name":"a","direction":"max","levels":[],"unit":""},{"name":"b","direction":"max","levels":[],"unit":""},{"name":"c","direction":"max","levels":[],"unit":""},{"name":"d","direction":"max","levels":[],"unit":""}],"categories":["★","★★","★★★"],"boundaries":[{"profile":{"a":{"from":4.0},"b":{"from":3.0},"c":{"from":2.0},"d":{"from":2.0}},"tolerated":null,"upset":{"kind":"minimal-sufficient","coalitions":[["a","d"],["b","d"]]}},{"profile":{"a":{"from":7.0},"b":{"from":8.0},"c":{"from":5.0},"d":{"from":8.0}},"tolerated":null,"upset":{"kind":"minimal-sufficient","coalitions":[["a","d"],["b","d"]]}}]},"ratings":6,"overruled":[],"cost":0.0,"lower_bound":0.0,"conflict":[],"conflict_minimal":false,"finished":true,"seconds":0.0,"formula":null},"scenarios":[{"name":"The talk","table":1,"model":{"format":"ncs-model","version":1,"criteria":[{"name":"a","direction":"max","levels":[],"unit":""},{"name":"b","direction":"max","levels":[],"unit":""},{"name":"c","direction":"max","levels":[],"unit":""},{"name":"d","direction":"max","levels":[],"unit":""}],"categories":["★","★★","★★★"],"boundaries":[{"profile":{"a":{"from":4.0},"b":{"from":3.0},"c":{"from":2.0},"d":{"from":2.0}},"tolerated":null,"upset":{"kind":"minimal-sufficient","coalitions":[["a","d"],["b","d"]]}},{"profile":{"a":{"from":7.0},"b":{"from":8.0},"c":{"from":5.0},"d":{"from":8.0}},"tolerated":null,"upset":{"kind":"minimal-sufficient","coalitions":[["a","d"],["b","d"]]}}]}}]}');
CREATE TABLE studies (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    owner TEXT NOT NULL,
    name TEXT NOT NULL,
    projects INTEGER NOT NULL,
    step INTEGER NOT NULL,
    revision INTEGER NOT NULL,
    changed REAL NOT NULL,
    opened REAL NOT NULL,
    invitation TEXT UNIQUE,
    discussed TEXT
);
INSERT INTO "studies" VALUES(1,'ann','Format 1',6,1,1,1.79889113591667413718e+09,1.79889113591667413718e+09,NULL,NULL);
CREATE TABLE tables (fingerprint TEXT PRIMARY KEY, size INTEGER NOT NULL, content BLOB NOT NULL);
INSERT INTO "tables" VALUES('297ec722aad34cf616174203b7bb890beb569c4d190706b88efa9a9a158e16d1',619,X'7B226E616D655F686561646572223A2250726F6A656374222C22726174696E675F686561646572223A2243617465676F7279222C226372697465726961223A5B7B226E616D65223A2261222C22646972656374696F6E223A226D6178222C226C6576656C73223A5B5D2C22756E6974223A22227D2C7B226E616D65223A2262222C22646972656374696F6E223A226D6178222C226C6576656C73223A5B5D2C22756E6974223A22227D2C7B226E616D65223A2263222C22646972656374696F6E223A226D6178222C226C6576656C73223A5B5D2C22756E6974223A22227D2C7B226E616D65223A2264222C22646972656374696F6E223A226D6178222C226C6576656C73223A5B5D2C22756E6974223A22227D5D2C2263617465676F72696573223A5B22E29885222C22E29885E29885222C22E29885E29885E29885225D2C226E616D6573223A5B227031222C227032222C227033222C227034222C227035222C227036225D2C2273636F726573223A5B5B352E302C332E352C372E352C322E302C332E302C382E305D2C5B362E302C312E302C322E302C382E302C382E352C342E305D2C5B362E302C332E302C312E302C322E352C332E302C312E355D2C5B352E302C392E302C332E302C372E302C382E352C312E355D5D2C226C6F77657374223A5B312C302C312C312C322C305D2C2268696768657374223A5B312C302C312C312C322C305D2C226C6F636B6564223A5B66616C73652C66616C73652C66616C73652C66616C73652C66616C73652C66616C73655D2C22636F6E666964656E6365223A5B312E302C312E302C312E302C312E302C312E302C312E305D2C22657874726173223A7B7D7D');
INSERT INTO "tables" VALUES('80fd4ac6b811b683b1b65899d5236ee6b3c987a0bc41addc714fe0ab5614e18a',619,X'7B226E616D655F686561646572223A2250726F6A656374222C22726174696E675F686561646572223A2243617465676F7279222C226372697465726961223A5B7B226E616D65223A2261222C22646972656374696F6E223A226D6178222C226C6576656C73223A5B5D2C22756E6974223A22227D2C7B226E616D65223A2262222C22646972656374696F6E223A226D6178222C226C6576656C73223A5B5D2C22756E6974223A22227D2C7B226E616D65223A2263222C22646972656374696F6E223A226D6178222C226C6576656C73223A5B5D2C22756E6974223A22227D2C7B226E616D65223A2264222C22646972656374696F6E223A226D6178222C226C6576656C73223A5B5D2C22756E6974223A22227D5D2C2263617465676F72696573223A5B22E29885222C22E29885E29885222C22E29885E29885E29885225D2C226E616D6573223A5B227031222C227032222C227033222C227034222C227035222C227036225D2C2273636F726573223A5B5B352E302C332E352C372E352C322E302C332E302C382E305D2C5B362E302C312E302C322E302C382E302C382E352C342E305D2C5B362E302C332E302C6E756C6C2C322E352C332E302C312E355D2C5B352E302C392E302C332E302C372E302C382E352C312E355D5D2C226C6F77657374223A5B312C302C312C312C322C305D2C2268696768657374223A5B322C302C312C312C322C305D2C226C6F636B6564223A5B66616C73652C747275652C66616C73652C66616C73652C66616C73652C66616C73655D2C22636F6E666964656E6365223A5B312E302C312E302C312E302C312E302C312E302C312E305D2C22657874726173223A7B7D7D');
CREATE TABLE uses (
    study INTEGER,
    step INTEGER,
    position INTEGER,
    fingerprint TEXT NOT NULL REFERENCES tables,
    PRIMARY KEY (study, step, position),
    FOREIGN KEY (study, step) REFERENCES steps ON DELETE CASCADE
);
INSERT INTO "uses" VALUES(1,0,0,'297ec722aad34cf616174203b7bb890beb569c4d190706b88efa9a9a158e16d1');
INSERT INTO "uses" VALUES(1,1,0,'80fd4ac6b811b683b1b65899d5236ee6b3c987a0bc41addc714fe0ab5614e18a');
INSERT INTO "uses" VALUES(1,1,1,'297ec722aad34cf616174203b7bb890beb569c4d190706b88efa9a9a158e16d1');
CREATE TABLE votes (
    study INTEGER,
    name TEXT,
    project TEXT,
    label TEXT NOT NULL,
    PRIMARY KEY (study, name, project),
    FOREIGN KEY (study, name) REFERENCES seats ON DELETE CASCADE
);
INSERT INTO "votes" VALUES(1,'Ann','p1','★★');
CREATE INDEX studies_by_owner ON studies (owner);
CREATE INDEX uses_by_table ON uses (fingerprint);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('studies',1);
COMMIT;
