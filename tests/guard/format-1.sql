BEGIN TRANSACTION;
CREATE TABLE claim_keys (key TEXT, claim INTEGER, PRIMARY KEY (key, claim)) WITHOUT ROWID;
INSERT INTO "claim_keys" VALUES('#hour',2);
INSERT INTO "claim_keys" VALUES('#last',2);
INSERT INTO "claim_keys" VALUES('#limit',1);
INSERT INTO "claim_keys" VALUES('#limit',3);
INSERT INTO "claim_keys" VALUES('#rat',1);
INSERT INTO "claim_keys" VALUES('#rat',3);
INSERT INTO "claim_keys" VALUES('#token',2);
INSERT INTO "claim_keys" VALUES('100',3);
INSERT INTO "claim_keys" VALUES('120',2);
INSERT INTO "claim_keys" VALUES('2',2);
INSERT INTO "claim_keys" VALUES('50',1);
INSERT INTO "claim_keys" VALUES('7200',2);
INSERT INTO "claim_keys" VALUES('7200000',2);
INSERT INTO "claim_keys" VALUES('7200000000',2);
INSERT INTO "claim_keys" VALUES('7200000000000',2);
INSERT INTO "claim_keys" VALUES('hours',2);
INSERT INTO "claim_keys" VALUES('pt2h',2);
CREATE TABLE claims (
        number INTEGER PRIMARY KEY, scope TEXT NOT NULL, status TEXT NOT NULL, created REAL NOT NULL,
        changed REAL NOT NULL, turn INTEGER NOT NULL, replaced_by INTEGER, statement TEXT NOT NULL);
CREATE TABLE events (
        seq INTEGER PRIMARY KEY, time REAL NOT NULL, actor TEXT NOT NULL, kind TEXT NOT NULL, claim INTEGER,
        data TEXT NOT NULL, hash TEXT NOT NULL);
CREATE TABLE recent (scope TEXT PRIMARY KEY, memory TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO "recent" VALUES('default','[3, ["check", "doc", "limit", "rat", "worke"], [[{"quote": "Use 4 workers.", "subject": "Checked docs rate limit", "values": ["4 workers"], "label": "settled", "doubt": null, "speaker": "person", "kind": "other", "forms": {"4": ["exact", ""], "four workers": ["text"]}, "terms": {"accep": "k", "allow": "k", "bound": "k", "budge": "k", "cap": "k", "capac": "k", "ceil": "k", "exce": "k", "fit": "k", "limit": "g", "max": "k", "maxim": "k", "most": "k", "quota": "k", "thres": "k", "top": "k", "bucke": "k", "burst": "k", "pac": "k", "qps": "k", "rat": "g", "rpm": "k", "rps": "k", "throt": "k", "throu": "k", "concu": "k", "infli": "k", "job": "k", "lan": "k", "onc": "k", "paral": "k", "permi": "k", "pool": "k", "semap": "k", "simul": "k", "slot": "k", "threa": "k", "worke": "s", "amoun": "k", "bill": "k", "charg": "k", "commi": "k", "cost": "k", "cut": "k", "fee": "k", "pay": "k", "pric": "k", "surch": "k", "tarif": "k", "apr": "k", "coupo": "k", "inter": "k", "yield": "k", "cutof": "k", "deadl": "k", "due": "k", "grac": "k", "notic": "k", "perio": "k", "windo": "k", "withi": "k", "wor": "k", "work": "k", "che": "k", "chec": "k", "lim": "k", "doc": "s", "check": "g"}}, 3]]]');
CREATE INDEX events_by_claim ON events (claim);
CREATE INDEX events_by_kind ON events (kind);
CREATE INDEX claims_by_turn ON claims (turn);
CREATE INDEX claims_by_status ON claims (status, scope);
INSERT INTO events VALUES(1,1799077473.085243,'person','registered',1,'{"quote": "The rate limit is probably 50.", "values": ["50"], "status": "unconfirmed"}','95c0ab341fc63dc1abc7d5e35605955bb3b91a9e0fb9ef5eeaf18f3f4a801adc');
INSERT INTO events VALUES(2,1799077473.1802974,'person','registered',2,'{"quote": "iirc their tokens last 2 hours", "values": ["2 hours"], "status": "unconfirmed"}','46464aab906209818691d2358b73ac144acef6906a6e5d6d5b61538237175e8d');
INSERT INTO events VALUES(3,1799077473.274161,'person','registered',3,'{"quote": "Checked the docs: the rate limit is 100.", "values": ["100"], "status": "confirmed"}','005b9d3807b3298dc61dfee3bbddd3e09b428002236b53f63d37a5a461848077');
INSERT INTO events VALUES(4,1799077473.2742324,'person','corrected',1,'{"quote": "Checked the docs: the rate limit is 100.", "replaced_by": "c3"}','987d701cb17e39a3957f752034488ab52c05091cae85ca7df523a6dcbe3f5691');
INSERT INTO claims VALUES(1,'default','corrected',1799077473.0850065,1799077473.2742136,1,3,'{"quote": "The rate limit is probably 50.", "subject": "rate limit", "values": ["50"], "label": "hedged", "doubt": "probably", "kind": "limit", "speaker": "person", "forms": {"50": ["exact"]}, "terms": {"accep": "k", "allow": "k", "bound": "k", "budge": "k", "cap": "k", "capac": "k", "ceil": "k", "exce": "k", "fit": "k", "limit": "g", "max": "k", "maxim": "k", "most": "k", "quota": "k", "thres": "k", "top": "k", "bucke": "k", "burst": "k", "pac": "k", "qps": "k", "rat": "g", "rpm": "k", "rps": "k", "throt": "k", "throu": "k", "amoun": "k", "bill": "k", "charg": "k", "commi": "k", "cost": "k", "cut": "k", "fee": "k", "pay": "k", "pric": "k", "surch": "k", "tarif": "k", "apr": "k", "coupo": "k", "inter": "k", "yield": "k", "cutof": "k", "deadl": "k", "due": "k", "grac": "k", "notic": "k", "perio": "k", "windo": "k", "withi": "k", "lim": "k"}}');
INSERT INTO claims VALUES(2,'default','unconfirmed',1799077473.180052,1799077473.180052,2,NULL,'{"quote": "iirc their tokens last 2 hours", "subject": "tokens last", "values": ["2 hours"], "label": "hedged", "doubt": "iirc", "kind": "other", "speaker": "person", "forms": {"2": ["exact", "h"], "7200000000000": ["converted", "ns"], "7200000000": ["converted", "us"], "7200000": ["converted", "ms"], "7200": ["converted", "s"], "120": ["converted", "min"], "pt2h": ["text"], "two hours": ["text"]}, "terms": {"age": "k", "die": "k", "durat": "k", "expir": "k", "good": "k", "laps": "k", "last": "s", "lifet": "k", "liv": "k", "refre": "k", "renew": "k", "stal": "k", "timeo": "k", "ttl": "k", "valid": "k", "auth": "k", "crede": "k", "jwt": "k", "login": "k", "oauth": "k", "sessi": "k", "token": "s", "tok": "k", "toke": "k", "hou": "k", "hour": "g"}}');
INSERT INTO claims VALUES(3,'default','confirmed',1799077473.2739284,1799077473.2739284,3,NULL,'{"quote": "Checked the docs: the rate limit is 100.", "subject": "rate limit", "values": ["100"], "label": "settled", "doubt": null, "kind": "limit", "speaker": "person", "forms": {"100": ["exact"]}, "terms": {"accep": "k", "allow": "k", "bound": "k", "budge": "k", "cap": "k", "capac": "k", "ceil": "k", "exce": "k", "fit": "k", "limit": "g", "max": "k", "maxim": "k", "most": "k", "quota": "k", "thres": "k", "top": "k", "bucke": "k", "burst": "k", "pac": "k", "qps": "k", "rat": "g", "rpm": "k", "rps": "k", "throt": "k", "throu": "k", "amoun": "k", "bill": "k", "charg": "k", "commi": "k", "cost": "k", "cut": "k", "fee": "k", "pay": "k", "pric": "k", "surch": "k", "tarif": "k", "apr": "k", "coupo": "k", "inter": "k", "yield": "k", "cutof": "k", "deadl": "k", "due": "k", "grac": "k", "notic": "k", "perio": "k", "windo": "k", "withi": "k", "lim": "k"}}');
COMMIT;
PRAGMA application_id = 1129465156;
PRAGMA user_version = 1;
