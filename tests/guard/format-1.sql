BEGIN TRANSACTION;
CREATE TABLE claim_keys (key TEXT, claim INTEGER, PRIMARY KEY (key, claim)) WITHOUT ROWID;
INSERT INTO "claim_keys" VALUES('#last',2);
INSERT INTO "claim_keys" VALUES('#limit',1);
INSERT INTO "claim_keys" VALUES('#limit',3);
INSERT INTO "claim_keys" VALUES('#rat',1);
INSERT INTO "claim_keys" VALUES('#rat',3);
INSERT INTO "claim_keys" VALUES('#token',2);
INSERT INTO "claim_keys" VALUES('02',2);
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
INSERT INTO "recent" VALUES('default','[3, ["check", "doc", "limit", "rat", "worke"], [[{"quote": "Use 4 workers.", "subject": "Checked docs rate limit", "values": ["4 workers"], "label": "settled", "doubt": null, "kind": "other", "speaker": "person", "forms": {"4": ["exact", ""], "four workers": ["text"]}, "terms": {"batch": "r", "chunk": "r", "slic": "r", "emplo": "k", "staff": "k", "agent": "k", "user": "k", "threa": "k", "worke": "s", "proce": "k", "pool": "k", "concu": "k", "paral": "k", "semap": "k", "infli": "k", "simul": "k", "slot": "k", "job": "k", "onc": "k", "permi": "k", "lan": "k", "doc": "s", "poll": "k", "inter": "k", "refre": "k", "check": "g", "pos": "k", "regis": "k", "till": "k", "ckpt": "k", "snaps": "k", "rat": "g", "limit": "g", "throt": "k", "rps": "k", "rpm": "k", "qps": "k", "revie": "k", "star": "k", "bucke": "k", "quota": "k", "burst": "k", "throu": "k", "pac": "k", "pric": "k", "cost": "k", "fee": "k", "charg": "k", "pay": "k", "bill": "k", "surch": "k", "commi": "k", "tarif": "k", "amoun": "k", "cut": "k", "apr": "k", "yield": "k", "coupo": "k", "max": "k", "cap": "k", "ceil": "k", "upper": "k", "bound": "k", "statu": "k", "sol": "k", "maxim": "k", "allow": "k", "exce": "k", "budge": "k", "accep": "k", "thres": "k", "capac": "k", "fit": "k", "deadl": "k", "due": "k", "windo": "k", "notic": "k", "withi": "k", "perio": "k", "grac": "k", "cutof": "k", "wor": "k", "work": "k", "che": "k", "chec": "k", "lim": "k"}}, 3]]]');
CREATE TABLE shared (scope TEXT, claim INTEGER, PRIMARY KEY (scope, claim)) WITHOUT ROWID;
CREATE INDEX events_by_claim ON events (claim);
CREATE INDEX events_by_kind ON events (kind);
CREATE INDEX claims_by_turn ON claims (turn);
CREATE INDEX claims_by_status ON claims (status, scope);
INSERT INTO events VALUES(1,1799080753.212505,'person','registered',1,'{"quote": "The rate limit is probably 50.", "values": ["50"], "status": "unconfirmed"}','72f8cdc8fd005d6e142a724c760895d5567fa8e9372cea08a8ac827d55c5cd71');
INSERT INTO events VALUES(2,1799080753.3062253,'person','registered',2,'{"quote": "iirc their tokens last 2 hours", "values": ["2 hours"], "status": "unconfirmed"}','2f22c0fc97ff1d055e24ca9453ce42c065e2f5a7024a921503528ac1d9beacda');
INSERT INTO events VALUES(3,1799080753.4099317,'person','registered',3,'{"quote": "Checked the docs: the rate limit is 100.", "values": ["100"], "status": "confirmed"}','f87cbc0925d439b648a52a0a40c5b4e3ad78db6ec76a6510834b3ecfc16cc7e2');
INSERT INTO events VALUES(4,1799080753.4100316,'person','corrected',1,'{"quote": "Checked the docs: the rate limit is 100.", "replaced_by": "c3"}','24da919ef615bd73f0c9003f532c57dba5e8c9d10c41aea50b23f92541ed47d6');
INSERT INTO claims VALUES(1,'default','corrected',1799080753.2120538,1799080753.4100063,1,3,'{"quote": "The rate limit is probably 50.", "subject": "rate limit", "values": ["50"], "label": "hedged", "doubt": "probably", "kind": "limit", "speaker": "person", "forms": {"50": ["exact"]}, "terms": {"rat": "g", "limit": "g", "throt": "k", "rps": "k", "rpm": "k", "qps": "k", "revie": "k", "star": "k", "bucke": "k", "quota": "k", "burst": "k", "throu": "k", "pac": "k", "pric": "k", "cost": "k", "fee": "k", "charg": "k", "pay": "k", "bill": "k", "surch": "k", "commi": "k", "tarif": "k", "amoun": "k", "cut": "k", "inter": "k", "apr": "k", "yield": "k", "coupo": "k", "max": "k", "cap": "k", "ceil": "k", "upper": "k", "bound": "k", "statu": "k", "sol": "k", "maxim": "k", "allow": "k", "exce": "k", "budge": "k", "accep": "k", "thres": "k", "capac": "k", "fit": "k", "deadl": "k", "due": "k", "windo": "k", "notic": "k", "withi": "k", "perio": "k", "grac": "k", "cutof": "k", "lim": "k"}}');
INSERT INTO claims VALUES(2,'default','unconfirmed',1799080753.3057375,1799080753.3057375,2,NULL,'{"quote": "iirc their tokens last 2 hours", "subject": "tokens last", "values": ["2 hours"], "label": "hedged", "doubt": "iirc", "kind": "other", "speaker": "person", "forms": {"2": ["exact", "h"], "7200000000000": ["converted", "ns"], "7200000000": ["converted", "us"], "7200000": ["converted", "ms"], "7200": ["converted", "s"], "120": ["converted", "min"], "pt2h": ["text"], "02 00 00": ["text"], "two hours": ["text"]}, "terms": {"delai": "r", "sleep": "r", "timeo": "k", "inter": "r", "ttl": "k", "token": "s", "key": "k", "secre": "k", "jwt": "k", "conte": "k", "ctx": "k", "promp": "k", "seq": "k", "sessi": "k", "auth": "k", "login": "k", "crede": "k", "oauth": "k", "durat": "k", "perio": "k", "lengt": "k", "expir": "k", "lifet": "k", "valid": "k", "last": "s", "laps": "k", "age": "k", "stal": "k", "die": "k", "liv": "k", "good": "k", "refre": "k", "renew": "k", "tok": "k", "toke": "k"}}');
INSERT INTO claims VALUES(3,'default','confirmed',1799080753.4094949,1799080753.4094949,3,NULL,'{"quote": "Checked the docs: the rate limit is 100.", "subject": "rate limit", "values": ["100"], "label": "settled", "doubt": null, "kind": "limit", "speaker": "person", "forms": {"100": ["exact"]}, "terms": {"rat": "g", "limit": "g", "throt": "k", "rps": "k", "rpm": "k", "qps": "k", "revie": "k", "star": "k", "bucke": "k", "quota": "k", "burst": "k", "throu": "k", "pac": "k", "pric": "k", "cost": "k", "fee": "k", "charg": "k", "pay": "k", "bill": "k", "surch": "k", "commi": "k", "tarif": "k", "amoun": "k", "cut": "k", "inter": "k", "apr": "k", "yield": "k", "coupo": "k", "max": "k", "cap": "k", "ceil": "k", "upper": "k", "bound": "k", "statu": "k", "sol": "k", "maxim": "k", "allow": "k", "exce": "k", "budge": "k", "accep": "k", "thres": "k", "capac": "k", "fit": "k", "deadl": "k", "due": "k", "windo": "k", "notic": "k", "withi": "k", "perio": "k", "grac": "k", "cutof": "k", "lim": "k"}}');
COMMIT;
PRAGMA application_id = 1129465156;
PRAGMA user_version = 1;
