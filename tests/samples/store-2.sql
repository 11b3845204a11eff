BEGIN TRANSACTION;
CREATE TABLE facilitator (key TEXT NOT NULL);
CREATE TABLE reveals (study INTEGER REFERENCES studies ON DELETE CASCADE, project TEXT, PRIMARY KEY (study, project));
INSERT INTO "reveals" VALUES(2,'p1');
CREATE TABLE seats (
    study INTEGER REFERENCES studies ON DELETE CASCADE,
    name TEXT,
    voter TEXT,
    PRIMARY KEY (study, name),
    UNIQUE (study, voter)
);
INSERT INTO "seats" VALUES(2,'Ann',NULL);
INSERT INTO "seats" VALUES(2,'Bo',NULL);
CREATE TABLE steps (
    study INTEGER REFERENCES studies ON DELETE CASCADE,
    step INTEGER,
    document TEXT NOT NULL, line TEXT NOT NULL DEFAULT '', format INTEGER NOT NULL DEFAULT 1,
    PRIMARY KEY (study, step)
);
INSERT INTO "steps" VALUES(2,0,'{"name":"Format 2","settings":{"variant":"uc","additivity":null,"veto":false,"method":"auto","completion":"recommended","strict":false,"time_limit":30.0,"seed":0},"constraints":[{"criterion":"d","category":null,"locked":false,"kind":"required"},{"criterion":"a","category":"★★","at_least":3.0,"at_most":null,"locked":false,"kind":"threshold"},{"criteria":["a","d"],"sufficient":true,"category":null,"locked":false,"kind":"coalition"},{"at_least":null,"at_most":2.0,"weight":null,"group":null,"category":"★★★","locked":false,"kind":"quota"}],"limits":[{"at_least":null,"at_most":12.5,"weight":"a","group":null}],"standing":"fixed","result":{"status":"exact","model":{"format":"ncs-model","version":1,"criteria":[{"name":"a","direction":"max","levels":[],"unit":""},{"name":"b","direction":"max","levels":[],"unit":""},{"name":"c","direction":"max","levels":[],"unit":""},{"name":"d","direction":"max","levels":[],"unit":""}],"categories":["★","★★","★★★"],"boundaries":[{"profile":{"a":{"from":4.0},"b":{"from":3.0},"c":{"from":2.0},"d":{"from":2.0}},"tolerated":null,"upset":{"kind":"minimal-sufficient","coalitions":[["a","d"],["b","d"]]}},{"profile":{"a":{"from":7.0},"b":{"from":8.0},"c":{"from":5.0},"d":{"from":8.0}},"tolerated":null,"upset":{"kind":"minimal-sufficient","coalitions":[["a","d"],["b","d"]]}}]},"ratings":6,"overruled":[],"cost":0.0,"lower_bound":0.0,"conflict":[],"conflict_minimal":false,"finished":true,"seconds":0.0,"formula":null},"scenarios":[{"name":"The talk","changes":[{"project":"p1","criterion":"a","to":"5","kind":"score"},{"project":"p2","criterion":"a","to":"3.5","kind":"score"},{"project":"p3","criterion":"a","to":"7.5","kind":"score"},{"project":"p4","criterion":"a","to":"2","kind":"score"},{"project":"p5","criterion":"a","to":"3","kind":"score"},{"project":"p6","criterion":"a","to":"8","kind":"score"},{"project":"p1","criterion":"b","to":"6","kind":"score"},{"project":"p2","criterion":"b","to":"1","kind":"score"},{"project":"p3","criterion":"b","to":"2","kind":"score"},{"project":"p4","criterion":"b","to":"8","kind":"score"},{"project":"p5","criterion":"b","to":"8.5","kind":"score"},{"project":"p6","criterion":"b","to":"4","kind":"score"},{"project":"p1","criterion":"c","to":"6","kind":"score"},{"project":"p2","criterion":"c","to":"3","kind":"score"},{"project":"p3","criterion":"c","to":"1","kind":"score"},{"project":"p4","criterion":"c","to":"2.5","kind":"score"},{"project":"p5","criterion":"c","to":"3","kind":"score"},{"project":"p6","criterion":"c","to":"1.5","kind":"score"},{"project":"p1","criterion":"d","to":"5","kind":"score"},{"project":"p2","criterion":"d","to":"9","kind":"score"},{"project":"p3","criterion":"d","to":"3","kind":"score"},{"project":"p4","criterion":"d","to":"7","kind":"score"},{"project":"p5","criterion":"d","to":"8.5","kind":"score"},{"project":"p6","criterion":"d","to":"1.5","kind":"score"},{"project":"p1","to":["★★","★★"],"kind":"rating"},{"to":{"format":"ncs-model","version":1,"criteria":[{"name":"a","direction":"max","levels":[],"unit":""},{"name":"b","direction":"max","levels":[],"unit":""},{"name":"c","direction":"max","levels":[],"unit":""},{"name":"d","direction":"max","levels":[],"unit":""}],"categories":["★","★★","★★★"],"boundaries":[{"profile":{"a":{"from":4.0},"b":{"from":3.0},"c":{"from":2.0},"d":{"from":2.0}},"tolerated":null,"upset":{"kind":"minimal-sufficient","coalitions":[["a","d"],["b","d"]]}},{"profile":{"a":{"from":7.0},"b":{"from":8.0},"c":{"from":5.0},"d":{"from":8.0}},"tolerated":null,"upset":{"kind":"minimal-sufficient","coalitions":[["a","d"],["b","d"]]}}]},"kind":"rule"}]}]}','',2);
INSERT INTO "steps" VALUES(2,1,'{"name":"Format 2","settings":{"variant":"uc","additivity":null,"veto":false,"method":"auto","completion":"recommended","strict":false,"time_limit":30.0,"seed":0},"constraints":[{"criterion":"d","category":null,"locked":false,"kind":"required"},{"criterion":"a","category":"★★","at_least":3.0,"at_most":null,"locked":false,"kind":"threshold"},{"criteria":["a","d"],"sufficient":true,"category":null,"locked":false,"kind":"coalition"},{"at_least":null,"at_most":2.0,"weight":null,"group":null,"category":"★★★","locked":false,"kind":"quota"}],"limits":[{"at_least":null,"at_most":12.5,"weight":"a","group":null}],"standing":"fixed","result":{"status":"exact","model":{"format":"ncs-model","version":1,"criteria":[{"name":"a","direction":"max","levels":[],"unit":""},{"name":"b","direction":"max","levels":[],"unit":""},{"name":"c","direction":"max","levels":[],"unit":""},{"name":"d","direction":"max","levels":[],"unit":""}],"categories":["★","★★","★★★"],"boundaries":[{"profile":{"a":{"from":4.0},"b":{"from":3.0},"c":{"from":2.0},"d":{"from":2.0}},"tolerated":null,"upset":{"kind":"minimal-sufficient","coalitions":[["a","d"],["b","d"]]}},{"profile":{"a":{"from":7.0},"b":{"from":8.0},"c":{"from":5.0},"d":{"from":8.0}},"tolerated":null,"upset":{"kind":"minimal-sufficient","coalitions":[["a","d"],["b","d"]]}}]},"ratings":6,"overruled":[],"cost":0.0,"lower_bound":0.0,"conflict":[],"conflict_minimal":false,"finished":true,"seconds":0.0,"formula":null},"scenarios":[{"name":"The talk","changes":[{"project":"p1","criterion":"a","to":"5","kind":"score"},{"project":"p2","criterion":"a","to":"3.5","kind":"score"},{"project":"p3","criterion":"a","to":"7.5","kind":"score"},{"project":"p4","criterion":"a","to":"2","kind":"score"},{"project":"p5","criterion":"a","to":"3","kind":"score"},{"project":"p6","criterion":"a","to":"8","kind":"score"},{"project":"p1","criterion":"b","to":"6","kind":"score"},{"project":"p2","criterion":"b","to":"1","kind":"score"},{"project":"p3","criterion":"b","to":"2","kind":"score"},{"project":"p4","criterion":"b","to":"8","kind":"score"},{"project":"p5","criterion":"b","to":"8.5","kind":"score"},{"project":"p6","criterion":"b","to":"4","kind":"score"},{"project":"p1","criterion":"c","to":"6","kind":"score"},{"project":"p2","criterion":"c","to":"3","kind":"score"},{"project":"p3","criterion":"c","to":"1","kind":"score"},{"project":"p4","criterion":"c","to":"2.5","kind":"score"},{"project":"p5","criterion":"c","to":"3","kind":"score"},{"project":"p6","criterion":"c","to":"1.5","kind":"score"},{"project":"p1","criterion":"d","to":"5","kind":"score"},{"project":"p2","criterion":"d","to":"9","kind":"score"},{"project":"p3","criterion":"d","to":"3","kind":"score"},{"project":"p4","criterion":"d","to":"7","kind":"score"},{"project":"p5","criterion":"d","to":"8.5","kind":"score"},{"project":"p6","criterion":"d","to":"1.5","kind":"score"},{"project":"p1","to":["★★","★★"],"kind":"rating"},{"to":{"format":"ncs-model","version":1,"criteria":[{"name":"a","direction":"max","levels":[],"unit":""},{"name":"b","direction":"max","levels":[],"unit":""},{"name":"c","direction":"max","levels":[],"unit":""},{"name":"d","direction":"max","levels":[],"unit":""}],"categories":["★","★★","★★★"],"boundaries":[{"profile":{"a":{"from":4.0},"b":{"from":3.0},"c":{"from":2.0},"d":{"from":2.0}},"tolerated":null,"upset":{"kind":"minimal-sufficient","coalitions":[["a","d"],["b","d"]]}},{"profile":{"a":{"from":7.0},"b":{"from":8.0},"c":{"from":5.0},"d":{"from":8.0}},"tolerated":null,"upset":{"kind":"minimal-sufficient","coalitions":[["a","d"],["b","d"]]}}]},"kind":"rule"}]},{"name":"Every kind of change","changes":[{"project":"p2","criterion":"a","to":"9","kind":"score"},{"project":"p2","to":["★★","★★★"],"kind":"rating"},{"criterion":"d","category":"★★★","to":"8.5","veto":false,"kind":"threshold"},{"criteria":["a","b","c","d"],"to":[[1,0,0,1],[2,2]],"kind":"points"},{"criteria":["a"],"category":"★★","to":true,"kind":"coalition"}]}]}','Kept the scenario “Every kind of change”.',2);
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
, travelled INTEGER NOT NULL DEFAULT 0);
INSERT INTO "studies" VALUES(2,'ann','Format 2',6,1,1,1.79891280343307757372e+09,1.79891280343307757372e+09,NULL,NULL,0);
CREATE TABLE tables (fingerprint TEXT PRIMARY KEY, size INTEGER NOT NULL, content BLOB NOT NULL);
INSERT INTO "tables" VALUES('80fd4ac6b811b683b1b65899d5236ee6b3c987a0bc41addc714fe0ab5614e18a',619,X'7B226E616D655F686561646572223A2250726F6A656374222C22726174696E675F686561646572223A2243617465676F7279222C226372697465726961223A5B7B226E616D65223A2261222C22646972656374696F6E223A226D6178222C226C6576656C73223A5B5D2C22756E6974223A22227D2C7B226E616D65223A2262222C22646972656374696F6E223A226D6178222C226C6576656C73223A5B5D2C22756E6974223A22227D2C7B226E616D65223A2263222C22646972656374696F6E223A226D6178222C226C6576656C73223A5B5D2C22756E6974223A22227D2C7B226E616D65223A2264222C22646972656374696F6E223A226D6178222C226C6576656C73223A5B5D2C22756E6974223A22227D5D2C2263617465676F72696573223A5B22E29885222C22E29885E29885222C22E29885E29885E29885225D2C226E616D6573223A5B227031222C227032222C227033222C227034222C227035222C227036225D2C2273636F726573223A5B5B352E302C332E352C372E352C322E302C332E302C382E305D2C5B362E302C312E302C322E302C382E302C382E352C342E305D2C5B362E302C332E302C6E756C6C2C322E352C332E302C312E355D2C5B352E302C392E302C332E302C372E302C382E352C312E355D5D2C226C6F77657374223A5B312C302C312C312C322C305D2C2268696768657374223A5B322C302C312C312C322C305D2C226C6F636B6564223A5B66616C73652C747275652C66616C73652C66616C73652C66616C73652C66616C73655D2C22636F6E666964656E6365223A5B312E302C312E302C312E302C312E302C312E302C312E305D2C22657874726173223A7B7D7D');
CREATE TABLE uses (
    study INTEGER,
    step INTEGER,
    position INTEGER,
    fingerprint TEXT NOT NULL REFERENCES tables,
    PRIMARY KEY (study, step, position),
    FOREIGN KEY (study, step) REFERENCES steps ON DELETE CASCADE
);
INSERT INTO "uses" VALUES(2,0,0,'80fd4ac6b811b683b1b65899d5236ee6b3c987a0bc41addc714fe0ab5614e18a');
INSERT INTO "uses" VALUES(2,1,0,'80fd4ac6b811b683b1b65899d5236ee6b3c987a0bc41addc714fe0ab5614e18a');
CREATE TABLE votes (
    study INTEGER,
    name TEXT,
    project TEXT,
    label TEXT NOT NULL,
    PRIMARY KEY (study, name, project),
    FOREIGN KEY (study, name) REFERENCES seats ON DELETE CASCADE
);
INSERT INTO "votes" VALUES(2,'Ann','p1','★★');
CREATE INDEX studies_by_owner ON studies (owner);
CREATE INDEX uses_by_table ON uses (fingerprint);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('studies',2);
COMMIT;
PRAGMA user_version = 2;
