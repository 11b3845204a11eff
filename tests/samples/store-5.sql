BEGIN TRANSACTION;
CREATE TABLE ballots (
    study INTEGER,
    name TEXT,
    project TEXT,
    round INTEGER,
    label TEXT NOT NULL,
    aside INTEGER NOT NULL,
    comment TEXT NOT NULL,
    PRIMARY KEY (study, name, project, round),
    FOREIGN KEY (study, name) REFERENCES seats ON DELETE CASCADE
);
INSERT INTO "ballots" VALUES(1,'Ann','p1',1,'★',0,'');
INSERT INTO "ballots" VALUES(1,'Ann','p1',2,'★★',0,'Sound.');
INSERT INTO "ballots" VALUES(1,'Bo','p1',2,'',1,'');
INSERT INTO "ballots" VALUES(1,'Bo','p2',1,'★',0,'');
CREATE TABLE classes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    owner TEXT NOT NULL,
    name TEXT NOT NULL,
    link TEXT NOT NULL UNIQUE,
    open INTEGER NOT NULL,
    handout TEXT,
    handout_name TEXT,
    handout_table BLOB
);
INSERT INTO "classes" VALUES(1,'ann','Monday','xP0WKG72W8ZpRzLYaJVjc_aL',1,'201605349f1c7f3138d629aba4ffb84f61ef14362a18e38b783fdd9e783dec11','Format 3',X'7B226E616D655F686561646572223A2250726F6A656374222C22726174696E675F686561646572223A2243617465676F7279222C226372697465726961223A5B7B226E616D65223A2261222C22646972656374696F6E223A226D6178222C226C6576656C73223A5B5D2C22756E6974223A22222C2267726F7570223A224D65726974227D2C7B226E616D65223A2262222C22646972656374696F6E223A226D6178222C226C6576656C73223A5B5D2C22756E6974223A22222C2267726F7570223A224D65726974227D2C7B226E616D65223A2263222C22646972656374696F6E223A226D6178222C226C6576656C73223A5B5D2C22756E6974223A22222C2267726F7570223A22227D2C7B226E616D65223A2264222C22646972656374696F6E223A226D6178222C226C6576656C73223A5B5D2C22756E6974223A22222C2267726F7570223A22227D5D2C2263617465676F72696573223A5B22E29885222C22E29885E29885222C22E29885E29885E29885225D2C226E616D6573223A5B227031222C227032222C227033222C227034222C227035222C227036225D2C22657874726173223A7B7D2C226D656D62657273223A5B5D2C2272657669657773223A7B7D2C226D65726765223A226D65616E222C2273636F726573223A5B5B352E302C332E352C372E352C322E302C332E302C382E305D2C5B362E302C312E302C382E302C382E302C382E352C342E305D2C5B362E302C332E302C312E302C322E352C332E302C312E355D2C5B352E302C392E302C332E302C372E302C382E352C312E355D5D2C226C6F77657374223A5B312C302C312C312C322C305D2C2268696768657374223A5B312C302C312C312C322C305D2C226C6F636B6564223A5B66616C73652C66616C73652C66616C73652C66616C73652C66616C73652C66616C73655D2C22636F6E666964656E6365223A5B312E302C312E302C312E302C312E302C312E302C312E305D2C2270726F766973696F6E616C223A5B66616C73652C66616C73652C66616C73652C66616C73652C66616C73652C66616C73655D2C22766F746573223A5B5D7D');
CREATE TABLE facilitator (key TEXT NOT NULL);
CREATE TABLE old_votes (
    study INTEGER REFERENCES studies ON DELETE CASCADE,
    name TEXT NOT NULL,
    project TEXT NOT NULL,
    round INTEGER NOT NULL,
    label TEXT NOT NULL
);
CREATE TABLE progress (
    owner TEXT,
    class INTEGER,
    seen REAL NOT NULL,
    state TEXT NOT NULL,
    PRIMARY KEY (owner, class)
);
INSERT INTO "progress" VALUES('student',1,1799421649.5129831,'{"seed":7,"step":"8","answers":{"1":{"Rating":["★★"]}},"solved":[1],"rule":[[[1.0,2.0],[1.0,2.0],[1.0,2.0],[1.0,2.0]],[3,12]],"handout":null}');
CREATE TABLE record (
    study INTEGER REFERENCES studies ON DELETE CASCADE,
    number INTEGER,
    kind TEXT NOT NULL,
    entry TEXT NOT NULL,
    PRIMARY KEY (study, number)
);
INSERT INTO "record" VALUES(1,1,'event','{"who":"Facilitator","line":"Started this study.","kind":"event","when":"2027-01-08T14:48:52Z","changed":[],"moved":[],"rated":[],"reason":"","about":null}');
INSERT INTO "record" VALUES(1,2,'event','{"who":"Facilitator","line":"Gave a personal link to Ann and Bo.","kind":"event","when":"2027-01-08T14:48:52Z","changed":[],"moved":[],"rated":[],"reason":"","about":null}');
INSERT INTO "record" VALUES(1,3,'event','{"who":"Facilitator","line":"Assigned the projects of 1 member.","kind":"event","when":"2027-01-08T14:48:52Z","changed":["Bo: p1 and p2"],"moved":[],"rated":[],"reason":"","about":null}');
INSERT INTO "record" VALUES(1,4,'vote','{"who":"Ann","line":"Voted on p1.","kind":"vote","when":"2027-01-08T14:48:52Z","changed":[],"moved":[],"rated":[],"reason":"","about":null}');
INSERT INTO "record" VALUES(1,5,'edit','{"who":"Facilitator","line":"Revealed 1 vote on 1 project.","kind":"edit","when":"2027-01-08T14:48:52Z","changed":["p1, members'' ratings: Ann ★"],"moved":[],"rated":[],"reason":"","about":null}');
INSERT INTO "record" VALUES(1,6,'edit','{"who":"Facilitator","line":"Began round 2 on p1.","kind":"edit","when":"2027-01-08T14:48:52Z","changed":["p1, members'' ratings: Ann from ★ to none"],"moved":[],"rated":[],"reason":"","about":null}');
INSERT INTO "record" VALUES(1,7,'vote','{"who":"Ann","line":"Voted on p1.","kind":"vote","when":"2027-01-08T14:48:52Z","changed":[],"moved":[],"rated":[],"reason":"","about":null}');
INSERT INTO "record" VALUES(1,8,'vote','{"who":"Ann","line":"Commented on p1.","kind":"vote","when":"2027-01-08T14:48:52Z","changed":[],"moved":[],"rated":[],"reason":"","about":null}');
INSERT INTO "record" VALUES(1,9,'vote','{"who":"Bo","line":"Stood aside from p1.","kind":"vote","when":"2027-01-08T14:48:52Z","changed":[],"moved":[],"rated":[],"reason":"","about":null}');
INSERT INTO "record" VALUES(1,10,'edit','{"who":"Facilitator","line":"Revealed 2 votes on 1 project.","kind":"edit","when":"2027-01-08T14:48:52Z","changed":["p1, members'' ratings: Ann ★★; Bo stands aside"],"moved":[],"rated":[],"reason":"","about":null}');
INSERT INTO "record" VALUES(1,11,'vote','{"who":"Bo","line":"Voted on p2.","kind":"vote","when":"2027-01-08T14:48:52Z","changed":[],"moved":[],"rated":[],"reason":"","about":null}');
INSERT INTO "record" VALUES(1,12,'edit','{"who":"Facilitator","line":"Gave the reason in the letter on p1: Well planned.","kind":"edit","when":"2027-01-08T14:48:52Z","changed":[],"moved":[],"rated":[],"reason":"","about":null}');
INSERT INTO "record" VALUES(1,13,'event','{"who":"Facilitator","line":"Approved the version “Final”.","kind":"event","when":"2027-01-08T14:48:52Z","changed":[],"moved":[],"rated":[],"reason":"","about":null}');
INSERT INTO "record" VALUES(1,14,'edit','{"who":"Facilitator","line":"p3: b changed.","kind":"edit","when":"2027-01-08T14:48:52Z","changed":["p3: b from 2 to 8"],"moved":[],"rated":[],"reason":"","about":null}');
INSERT INTO "record" VALUES(1,15,'note','{"who":"Facilitator","line":"","kind":"note","when":"2027-01-08T14:48:52Z","changed":[],"moved":[],"rated":[],"reason":"A typing slip.","about":14}');
CREATE TABLE requests (
    study INTEGER,
    voter TEXT,
    name TEXT NOT NULL,
    refused INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (study, voter),
    FOREIGN KEY (study, name) REFERENCES seats ON DELETE CASCADE
);
CREATE TABLE seats (
    study INTEGER REFERENCES studies ON DELETE CASCADE,
    name TEXT,
    voter TEXT, link TEXT, assigned TEXT,
    PRIMARY KEY (study, name),
    UNIQUE (study, voter)
);
INSERT INTO "seats" VALUES(1,'Ann',NULL,'L5p21r3ex7wwcVy6iimhV7R5',NULL);
INSERT INTO "seats" VALUES(1,'Bo',NULL,'w728JhSDzBVxXi7LFvFl_gwH','["p1", "p2"]');
CREATE TABLE steps (
    study INTEGER REFERENCES studies ON DELETE CASCADE,
    step INTEGER,
    document TEXT NOT NULL, line TEXT NOT NULL DEFAULT '', format INTEGER NOT NULL DEFAULT 1,
    PRIMARY KEY (study, step)
);
INSERT INTO "steps" VALUES(1,0,'{"name":"Format 3","settings":{"variant":"uc","additivity":null,"veto":false,"method":"auto","completion":"recommended","prefer":"balanced","strict":false,"time_limit":30.0,"seed":0},"constraints":[{"count":1,"criteria":["a","b"],"category":null,"locked":false,"kind":"at-least"},{"criteria":["c","d"],"locked":false,"kind":"same-threshold"}],"limits":[],"lowest_funded":null,"standing":"fixed","result":{"status":"exact","model":{"format":"ncs-model","version":1,"criteria":[{"name":"a","direction":"max","levels":[],"unit":""},{"name":"b","direction":"max","levels":[],"unit":""},{"name":"c","direction":"max","levels":[],"unit":""},{"name":"d","direction":"max","levels":[],"unit":""}],"categories":["★","★★","★★★"],"boundaries":[{"profile":{"a":{"from":4.0},"b":{"from":3.0},"c":{"from":2.0},"d":{"from":2.0}},"tolerated":null,"upset":{"kind":"minimal-sufficient","coalitions":[["a","d"],["b","d"]]}},{"profile":{"a":{"from":7.0},"b":{"from":8.0},"c":{"from":5.0},"d":{"from":8.0}},"tolerated":null,"upset":{"kind":"minimal-sufficient","coalitions":[["a","d"],["b","d"]]}}]},"ratings":6,"overruled":[],"cost":0.0,"lower_bound":0.0,"closest_cost":null,"proof_put_off":false,"conflict":[],"conflict_minimal":false,"finished":true,"seconds":0.0,"formula":null},"scenarios":[],"earlier":{},"template":"{decision} {reason}","reasons":[]}','',3);
INSERT INTO "steps" VALUES(1,1,'{"name":"Format 3","settings":{"variant":"uc","additivity":null,"veto":false,"method":"auto","completion":"recommended","prefer":"balanced","strict":false,"time_limit":30.0,"seed":0},"constraints":[{"count":1,"criteria":["a","b"],"category":null,"locked":false,"kind":"at-least"},{"criteria":["c","d"],"locked":false,"kind":"same-threshold"}],"limits":[],"lowest_funded":null,"standing":"fixed","result":{"status":"exact","model":{"format":"ncs-model","version":1,"criteria":[{"name":"a","direction":"max","levels":[],"unit":""},{"name":"b","direction":"max","levels":[],"unit":""},{"name":"c","direction":"max","levels":[],"unit":""},{"name":"d","direction":"max","levels":[],"unit":""}],"categories":["★","★★","★★★"],"boundaries":[{"profile":{"a":{"from":4.0},"b":{"from":3.0},"c":{"from":2.0},"d":{"from":2.0}},"tolerated":null,"upset":{"kind":"minimal-sufficient","coalitions":[["a","d"],["b","d"]]}},{"profile":{"a":{"from":7.0},"b":{"from":8.0},"c":{"from":5.0},"d":{"from":8.0}},"tolerated":null,"upset":{"kind":"minimal-sufficient","coalitions":[["a","d"],["b","d"]]}}]},"ratings":6,"overruled":[],"cost":0.0,"lower_bound":0.0,"closest_cost":null,"proof_put_off":false,"conflict":[],"conflict_minimal":false,"finished":true,"seconds":0.0,"formula":null},"scenarios":[],"earlier":{},"template":"{decision} {reason}","reasons":[]}','Revealed 1 vote on 1 project.',3);
INSERT INTO "steps" VALUES(1,2,'{"name":"Format 3","settings":{"variant":"uc","additivity":null,"veto":false,"method":"auto","completion":"recommended","prefer":"balanced","strict":false,"time_limit":30.0,"seed":0},"constraints":[{"count":1,"criteria":["a","b"],"category":null,"locked":false,"kind":"at-least"},{"criteria":["c","d"],"locked":false,"kind":"same-threshold"}],"limits":[],"lowest_funded":null,"standing":"fixed","result":{"status":"exact","model":{"format":"ncs-model","version":1,"criteria":[{"name":"a","direction":"max","levels":[],"unit":""},{"name":"b","direction":"max","levels":[],"unit":""},{"name":"c","direction":"max","levels":[],"unit":""},{"name":"d","direction":"max","levels":[],"unit":""}],"categories":["★","★★","★★★"],"boundaries":[{"profile":{"a":{"from":4.0},"b":{"from":3.0},"c":{"from":2.0},"d":{"from":2.0}},"tolerated":null,"upset":{"kind":"minimal-sufficient","coalitions":[["a","d"],["b","d"]]}},{"profile":{"a":{"from":7.0},"b":{"from":8.0},"c":{"from":5.0},"d":{"from":8.0}},"tolerated":null,"upset":{"kind":"minimal-sufficient","coalitions":[["a","d"],["b","d"]]}}]},"ratings":6,"overruled":[],"cost":0.0,"lower_bound":0.0,"closest_cost":null,"proof_put_off":false,"conflict":[],"conflict_minimal":false,"finished":true,"seconds":0.0,"formula":null},"scenarios":[],"earlier":{"p1":[{"Ann":"★"}]},"template":"{decision} {reason}","reasons":[]}','Began round 2 on p1.',3);
INSERT INTO "steps" VALUES(1,3,'{"name":"Format 3","settings":{"variant":"uc","additivity":null,"veto":false,"method":"auto","completion":"recommended","prefer":"balanced","strict":false,"time_limit":30.0,"seed":0},"constraints":[{"count":1,"criteria":["a","b"],"category":null,"locked":false,"kind":"at-least"},{"criteria":["c","d"],"locked":false,"kind":"same-threshold"}],"limits":[],"lowest_funded":null,"standing":"fixed","result":{"status":"exact","model":{"format":"ncs-model","version":1,"criteria":[{"name":"a","direction":"max","levels":[],"unit":""},{"name":"b","direction":"max","levels":[],"unit":""},{"name":"c","direction":"max","levels":[],"unit":""},{"name":"d","direction":"max","levels":[],"unit":""}],"categories":["★","★★","★★★"],"boundaries":[{"profile":{"a":{"from":4.0},"b":{"from":3.0},"c":{"from":2.0},"d":{"from":2.0}},"tolerated":null,"upset":{"kind":"minimal-sufficient","coalitions":[["a","d"],["b","d"]]}},{"profile":{"a":{"from":7.0},"b":{"from":8.0},"c":{"from":5.0},"d":{"from":8.0}},"tolerated":null,"upset":{"kind":"minimal-sufficient","coalitions":[["a","d"],["b","d"]]}}]},"ratings":6,"overruled":[],"cost":0.0,"lower_bound":0.0,"closest_cost":null,"proof_put_off":false,"conflict":[],"conflict_minimal":false,"finished":true,"seconds":0.0,"formula":null},"scenarios":[],"earlier":{"p1":[{"Ann":"★"}]},"template":"{decision} {reason}","reasons":[]}','Revealed 2 votes on 1 project.',3);
INSERT INTO "steps" VALUES(1,4,'{"name":"Format 3","settings":{"variant":"uc","additivity":null,"veto":false,"method":"auto","completion":"recommended","prefer":"balanced","strict":false,"time_limit":30.0,"seed":0},"constraints":[{"count":1,"criteria":["a","b"],"category":null,"locked":false,"kind":"at-least"},{"criteria":["c","d"],"locked":false,"kind":"same-threshold"}],"limits":[],"lowest_funded":null,"standing":"fixed","result":{"status":"exact","model":{"format":"ncs-model","version":1,"criteria":[{"name":"a","direction":"max","levels":[],"unit":""},{"name":"b","direction":"max","levels":[],"unit":""},{"name":"c","direction":"max","levels":[],"unit":""},{"name":"d","direction":"max","levels":[],"unit":""}],"categories":["★","★★","★★★"],"boundaries":[{"profile":{"a":{"from":4.0},"b":{"from":3.0},"c":{"from":2.0},"d":{"from":2.0}},"tolerated":null,"upset":{"kind":"minimal-sufficient","coalitions":[["a","d"],["b","d"]]}},{"profile":{"a":{"from":7.0},"b":{"from":8.0},"c":{"from":5.0},"d":{"from":8.0}},"tolerated":null,"upset":{"kind":"minimal-sufficient","coalitions":[["a","d"],["b","d"]]}}]},"ratings":6,"overruled":[],"cost":0.0,"lower_bound":0.0,"closest_cost":null,"proof_put_off":false,"conflict":[],"conflict_minimal":false,"finished":true,"seconds":0.0,"formula":null},"scenarios":[],"earlier":{"p1":[{"Ann":"★"}]},"template":"{decision} {reason}","reasons":[{"project":"p1","category":"★★","text":"Well planned.","departs":false}]}','Gave the reason in the letter on p1: Well planned.',3);
INSERT INTO "steps" VALUES(1,5,'{"name":"Format 3","settings":{"variant":"uc","additivity":null,"veto":false,"method":"auto","completion":"recommended","prefer":"balanced","strict":false,"time_limit":30.0,"seed":0},"constraints":[{"count":1,"criteria":["a","b"],"category":null,"locked":false,"kind":"at-least"},{"criteria":["c","d"],"locked":false,"kind":"same-threshold"}],"limits":[],"lowest_funded":null,"standing":"fixed","result":{"status":"exact","model":{"format":"ncs-model","version":1,"criteria":[{"name":"a","direction":"max","levels":[],"unit":""},{"name":"b","direction":"max","levels":[],"unit":""},{"name":"c","direction":"max","levels":[],"unit":""},{"name":"d","direction":"max","levels":[],"unit":""}],"categories":["★","★★","★★★"],"boundaries":[{"profile":{"a":{"from":4.0},"b":{"from":3.0},"c":{"from":2.0},"d":{"from":2.0}},"tolerated":null,"upset":{"kind":"minimal-sufficient","coalitions":[["a","d"],["b","d"]]}},{"profile":{"a":{"from":7.0},"b":{"from":8.0},"c":{"from":5.0},"d":{"from":8.0}},"tolerated":null,"upset":{"kind":"minimal-sufficient","coalitions":[["a","d"],["b","d"]]}}]},"ratings":6,"overruled":[],"cost":0.0,"lower_bound":0.0,"closest_cost":null,"proof_put_off":false,"conflict":[],"conflict_minimal":false,"finished":true,"seconds":0.0,"formula":null},"scenarios":[],"earlier":{"p1":[{"Ann":"★"}]},"template":"{decision} {reason}","reasons":[{"project":"p1","category":"★★","text":"Well planned.","departs":false}]}','p3: b changed.',3);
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
, travelled INTEGER NOT NULL DEFAULT 0, clerk TEXT NOT NULL DEFAULT 'Facilitator', heir TEXT, bytes INTEGER NOT NULL DEFAULT 0);
INSERT INTO "studies" VALUES(1,'ann','Format 3',6,5,5,1799419732.3788464,1799419732.3788464,NULL,NULL,0,'Facilitator',NULL,0);
CREATE TABLE tables (fingerprint TEXT PRIMARY KEY, size INTEGER NOT NULL, content BLOB NOT NULL);
INSERT INTO "tables" VALUES('f1bf702553a6645f03b606c16ecf01ef8477a269e5458e4a7e13520274402c89',821,X'7B226E616D655F686561646572223A2250726F6A656374222C22726174696E675F686561646572223A2243617465676F7279222C226372697465726961223A5B7B226E616D65223A2261222C22646972656374696F6E223A226D6178222C226C6576656C73223A5B5D2C22756E6974223A22222C2267726F7570223A224D65726974227D2C7B226E616D65223A2262222C22646972656374696F6E223A226D6178222C226C6576656C73223A5B5D2C22756E6974223A22222C2267726F7570223A224D65726974227D2C7B226E616D65223A2263222C22646972656374696F6E223A226D6178222C226C6576656C73223A5B5D2C22756E6974223A22222C2267726F7570223A22227D2C7B226E616D65223A2264222C22646972656374696F6E223A226D6178222C226C6576656C73223A5B5D2C22756E6974223A22222C2267726F7570223A22227D5D2C2263617465676F72696573223A5B22E29885222C22E29885E29885222C22E29885E29885E29885225D2C226E616D6573223A5B227031222C227032222C227033222C227034222C227035222C227036225D2C22657874726173223A7B7D2C226D656D62657273223A5B5D2C2272657669657773223A7B2261223A5B5B5B225231222C2234225D2C5B225232222C2236225D5D2C5B5D2C5B5D2C5B5D2C5B5D2C5B5D5D7D2C226D65726765223A226D65616E222C2273636F726573223A5B5B352E302C332E352C372E352C322E302C332E302C382E305D2C5B362E302C312E302C322E302C382E302C382E352C342E305D2C5B362E302C332E302C312E302C322E352C332E302C312E355D2C5B352E302C392E302C332E302C372E302C382E352C312E355D5D2C226C6F77657374223A5B312C302C312C312C322C305D2C2268696768657374223A5B312C302C312C312C322C305D2C226C6F636B6564223A5B66616C73652C66616C73652C66616C73652C66616C73652C66616C73652C66616C73655D2C22636F6E666964656E6365223A5B312E302C312E302C312E302C312E302C312E302C312E305D2C2270726F766973696F6E616C223A5B66616C73652C66616C73652C66616C73652C66616C73652C66616C73652C66616C73655D2C22766F746573223A5B5D7D');
INSERT INTO "tables" VALUES('9d45ae5c4d78ecb553762157c97b122dfcad8f5d52f5867614c1d6b2fc503fe5',844,X'7B226E616D655F686561646572223A2250726F6A656374222C22726174696E675F686561646572223A2243617465676F7279222C226372697465726961223A5B7B226E616D65223A2261222C22646972656374696F6E223A226D6178222C226C6576656C73223A5B5D2C22756E6974223A22222C2267726F7570223A224D65726974227D2C7B226E616D65223A2262222C22646972656374696F6E223A226D6178222C226C6576656C73223A5B5D2C22756E6974223A22222C2267726F7570223A224D65726974227D2C7B226E616D65223A2263222C22646972656374696F6E223A226D6178222C226C6576656C73223A5B5D2C22756E6974223A22222C2267726F7570223A22227D2C7B226E616D65223A2264222C22646972656374696F6E223A226D6178222C226C6576656C73223A5B5D2C22756E6974223A22222C2267726F7570223A22227D5D2C2263617465676F72696573223A5B22E29885222C22E29885E29885222C22E29885E29885E29885225D2C226E616D6573223A5B227031222C227032222C227033222C227034222C227035222C227036225D2C22657874726173223A7B7D2C226D656D62657273223A5B22416E6E225D2C2272657669657773223A7B2261223A5B5B5B225231222C2234225D2C5B225232222C2236225D5D2C5B5D2C5B5D2C5B5D2C5B5D2C5B5D5D7D2C226D65726765223A226D65616E222C2273636F726573223A5B5B352E302C332E352C372E352C322E302C332E302C382E305D2C5B362E302C312E302C322E302C382E302C382E352C342E305D2C5B362E302C332E302C312E302C322E352C332E302C312E355D2C5B352E302C392E302C332E302C372E302C382E352C312E355D5D2C226C6F77657374223A5B312C302C312C312C322C305D2C2268696768657374223A5B312C302C312C312C322C305D2C226C6F636B6564223A5B66616C73652C66616C73652C66616C73652C66616C73652C66616C73652C66616C73655D2C22636F6E666964656E6365223A5B312E302C312E302C312E302C312E302C312E302C312E305D2C2270726F766973696F6E616C223A5B66616C73652C66616C73652C66616C73652C66616C73652C66616C73652C66616C73655D2C22766F746573223A5B5B302C2D312C2D312C2D312C2D312C2D315D5D7D');
INSERT INTO "tables" VALUES('fd96cb9bf2493d78654865dc62f3030e4ed5cec9aa4afa16d3cfd45e64aa2b80',845,X'7B226E616D655F686561646572223A2250726F6A656374222C22726174696E675F686561646572223A2243617465676F7279222C226372697465726961223A5B7B226E616D65223A2261222C22646972656374696F6E223A226D6178222C226C6576656C73223A5B5D2C22756E6974223A22222C2267726F7570223A224D65726974227D2C7B226E616D65223A2262222C22646972656374696F6E223A226D6178222C226C6576656C73223A5B5D2C22756E6974223A22222C2267726F7570223A224D65726974227D2C7B226E616D65223A2263222C22646972656374696F6E223A226D6178222C226C6576656C73223A5B5D2C22756E6974223A22222C2267726F7570223A22227D2C7B226E616D65223A2264222C22646972656374696F6E223A226D6178222C226C6576656C73223A5B5D2C22756E6974223A22222C2267726F7570223A22227D5D2C2263617465676F72696573223A5B22E29885222C22E29885E29885222C22E29885E29885E29885225D2C226E616D6573223A5B227031222C227032222C227033222C227034222C227035222C227036225D2C22657874726173223A7B7D2C226D656D62657273223A5B22416E6E225D2C2272657669657773223A7B2261223A5B5B5B225231222C2234225D2C5B225232222C2236225D5D2C5B5D2C5B5D2C5B5D2C5B5D2C5B5D5D7D2C226D65726765223A226D65616E222C2273636F726573223A5B5B352E302C332E352C372E352C322E302C332E302C382E305D2C5B362E302C312E302C322E302C382E302C382E352C342E305D2C5B362E302C332E302C312E302C322E352C332E302C312E355D2C5B352E302C392E302C332E302C372E302C382E352C312E355D5D2C226C6F77657374223A5B312C302C312C312C322C305D2C2268696768657374223A5B312C302C312C312C322C305D2C226C6F636B6564223A5B66616C73652C66616C73652C66616C73652C66616C73652C66616C73652C66616C73655D2C22636F6E666964656E6365223A5B312E302C312E302C312E302C312E302C312E302C312E305D2C2270726F766973696F6E616C223A5B66616C73652C66616C73652C66616C73652C66616C73652C66616C73652C66616C73655D2C22766F746573223A5B5B2D312C2D312C2D312C2D312C2D312C2D315D5D7D');
INSERT INTO "tables" VALUES('cb5876380cdce888a21fbbe8e234a2712436a06f836bbe5f25ecb92ccf4f1170',869,X'7B226E616D655F686561646572223A2250726F6A656374222C22726174696E675F686561646572223A2243617465676F7279222C226372697465726961223A5B7B226E616D65223A2261222C22646972656374696F6E223A226D6178222C226C6576656C73223A5B5D2C22756E6974223A22222C2267726F7570223A224D65726974227D2C7B226E616D65223A2262222C22646972656374696F6E223A226D6178222C226C6576656C73223A5B5D2C22756E6974223A22222C2267726F7570223A224D65726974227D2C7B226E616D65223A2263222C22646972656374696F6E223A226D6178222C226C6576656C73223A5B5D2C22756E6974223A22222C2267726F7570223A22227D2C7B226E616D65223A2264222C22646972656374696F6E223A226D6178222C226C6576656C73223A5B5D2C22756E6974223A22222C2267726F7570223A22227D5D2C2263617465676F72696573223A5B22E29885222C22E29885E29885222C22E29885E29885E29885225D2C226E616D6573223A5B227031222C227032222C227033222C227034222C227035222C227036225D2C22657874726173223A7B7D2C226D656D62657273223A5B22416E6E222C22426F225D2C2272657669657773223A7B2261223A5B5B5B225231222C2234225D2C5B225232222C2236225D5D2C5B5D2C5B5D2C5B5D2C5B5D2C5B5D5D7D2C226D65726765223A226D65616E222C2273636F726573223A5B5B352E302C332E352C372E352C322E302C332E302C382E305D2C5B362E302C312E302C322E302C382E302C382E352C342E305D2C5B362E302C332E302C312E302C322E352C332E302C312E355D2C5B352E302C392E302C332E302C372E302C382E352C312E355D5D2C226C6F77657374223A5B312C302C312C312C322C305D2C2268696768657374223A5B312C302C312C312C322C305D2C226C6F636B6564223A5B66616C73652C66616C73652C66616C73652C66616C73652C66616C73652C66616C73655D2C22636F6E666964656E6365223A5B312E302C312E302C312E302C312E302C312E302C312E305D2C2270726F766973696F6E616C223A5B66616C73652C66616C73652C66616C73652C66616C73652C66616C73652C66616C73655D2C22766F746573223A5B5B312C2D312C2D312C2D312C2D312C2D315D2C5B2D322C2D312C2D312C2D312C2D312C2D315D5D7D');
INSERT INTO "tables" VALUES('d0d317f7b4ed00eacc21566d26c667c484f93fead2b3c28138b05c25a2102354',869,X'7B226E616D655F686561646572223A2250726F6A656374222C22726174696E675F686561646572223A2243617465676F7279222C226372697465726961223A5B7B226E616D65223A2261222C22646972656374696F6E223A226D6178222C226C6576656C73223A5B5D2C22756E6974223A22222C2267726F7570223A224D65726974227D2C7B226E616D65223A2262222C22646972656374696F6E223A226D6178222C226C6576656C73223A5B5D2C22756E6974223A22222C2267726F7570223A224D65726974227D2C7B226E616D65223A2263222C22646972656374696F6E223A226D6178222C226C6576656C73223A5B5D2C22756E6974223A22222C2267726F7570223A22227D2C7B226E616D65223A2264222C22646972656374696F6E223A226D6178222C226C6576656C73223A5B5D2C22756E6974223A22222C2267726F7570223A22227D5D2C2263617465676F72696573223A5B22E29885222C22E29885E29885222C22E29885E29885E29885225D2C226E616D6573223A5B227031222C227032222C227033222C227034222C227035222C227036225D2C22657874726173223A7B7D2C226D656D62657273223A5B22416E6E222C22426F225D2C2272657669657773223A7B2261223A5B5B5B225231222C2234225D2C5B225232222C2236225D5D2C5B5D2C5B5D2C5B5D2C5B5D2C5B5D5D7D2C226D65726765223A226D65616E222C2273636F726573223A5B5B352E302C332E352C372E352C322E302C332E302C382E305D2C5B362E302C312E302C382E302C382E302C382E352C342E305D2C5B362E302C332E302C312E302C322E352C332E302C312E355D2C5B352E302C392E302C332E302C372E302C382E352C312E355D5D2C226C6F77657374223A5B312C302C312C312C322C305D2C2268696768657374223A5B312C302C312C312C322C305D2C226C6F636B6564223A5B66616C73652C66616C73652C66616C73652C66616C73652C66616C73652C66616C73655D2C22636F6E666964656E6365223A5B312E302C312E302C312E302C312E302C312E302C312E305D2C2270726F766973696F6E616C223A5B66616C73652C66616C73652C66616C73652C66616C73652C66616C73652C66616C73655D2C22766F746573223A5B5B312C2D312C2D312C2D312C2D312C2D315D2C5B2D322C2D312C2D312C2D312C2D312C2D315D5D7D');
CREATE TABLE uses (
    study INTEGER,
    step INTEGER,
    position INTEGER,
    fingerprint TEXT NOT NULL REFERENCES tables,
    PRIMARY KEY (study, step, position),
    FOREIGN KEY (study, step) REFERENCES steps ON DELETE CASCADE
);
INSERT INTO "uses" VALUES(1,0,0,'f1bf702553a6645f03b606c16ecf01ef8477a269e5458e4a7e13520274402c89');
INSERT INTO "uses" VALUES(1,1,0,'9d45ae5c4d78ecb553762157c97b122dfcad8f5d52f5867614c1d6b2fc503fe5');
INSERT INTO "uses" VALUES(1,2,0,'fd96cb9bf2493d78654865dc62f3030e4ed5cec9aa4afa16d3cfd45e64aa2b80');
INSERT INTO "uses" VALUES(1,3,0,'cb5876380cdce888a21fbbe8e234a2712436a06f836bbe5f25ecb92ccf4f1170');
INSERT INTO "uses" VALUES(1,4,0,'cb5876380cdce888a21fbbe8e234a2712436a06f836bbe5f25ecb92ccf4f1170');
INSERT INTO "uses" VALUES(1,5,0,'d0d317f7b4ed00eacc21566d26c667c484f93fead2b3c28138b05c25a2102354');
CREATE TABLE versions (
    study INTEGER REFERENCES studies ON DELETE CASCADE,
    name TEXT NOT NULL,
    who TEXT NOT NULL,
    approved TEXT NOT NULL,
    document TEXT NOT NULL,
    format INTEGER NOT NULL,
    fingerprint TEXT NOT NULL REFERENCES tables
);
INSERT INTO "versions" VALUES(1,'Final','Facilitator','2027-01-08T14:48:52+00:00','{"name":"","settings":{"variant":"uc","additivity":null,"veto":false,"method":"auto","completion":"recommended","prefer":"balanced","strict":false,"time_limit":30.0,"seed":0},"constraints":[{"count":1,"criteria":["a","b"],"category":null,"locked":false,"kind":"at-least"},{"criteria":["c","d"],"locked":false,"kind":"same-threshold"}],"limits":[],"lowest_funded":null,"standing":"fixed","result":{"status":"exact","model":{"format":"ncs-model","version":1,"criteria":[{"name":"a","direction":"max","levels":[],"unit":""},{"name":"b","direction":"max","levels":[],"unit":""},{"name":"c","direction":"max","levels":[],"unit":""},{"name":"d","direction":"max","levels":[],"unit":""}],"categories":["★","★★","★★★"],"boundaries":[{"profile":{"a":{"from":4.0},"b":{"from":3.0},"c":{"from":2.0},"d":{"from":2.0}},"tolerated":null,"upset":{"kind":"minimal-sufficient","coalitions":[["a","d"],["b","d"]]}},{"profile":{"a":{"from":7.0},"b":{"from":8.0},"c":{"from":5.0},"d":{"from":8.0}},"tolerated":null,"upset":{"kind":"minimal-sufficient","coalitions":[["a","d"],["b","d"]]}}]},"ratings":6,"overruled":[],"cost":0.0,"lower_bound":0.0,"closest_cost":null,"proof_put_off":false,"conflict":[],"conflict_minimal":false,"finished":true,"seconds":0.0,"formula":null},"scenarios":[],"earlier":{"p1":[{"Ann":"★"}]},"template":"{decision} {reason}","reasons":[{"project":"p1","category":"★★","text":"Well planned.","departs":false}]}',3,'cb5876380cdce888a21fbbe8e234a2712436a06f836bbe5f25ecb92ccf4f1170');
CREATE INDEX studies_by_owner ON studies (owner);
CREATE INDEX uses_by_table ON uses (fingerprint);
CREATE UNIQUE INDEX seats_by_link ON seats (link);
CREATE INDEX studies_by_heir ON studies (heir);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('studies',1);
INSERT INTO "sqlite_sequence" VALUES('classes',1);
COMMIT;
PRAGMA user_version = 5;
