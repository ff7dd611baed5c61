/** What the speed benchmarks ask about Python's standard library. */

export interface Question {
  query: string;
  /** Every right answer has this text, so a quick wrong one cannot pass. */
  answer: RegExp;
}

function questions(answers: Record<string, RegExp>): Question[] {
  return Object.entries(answers).map(([query, answer]) => ({ query, answer }));
}

/** Two of the names have two definitions. In the tenfold corpus, the copies of either fill a page. */
export const NAMES = questions({
  RotatingFileHandler: /logging\/handlers\.py/,
  urlparse: /urllib\/parse\.py/,
  OrderedDict: /collections\/__init__\.py/,
  ThreadPoolExecutor: /futures\/thread\.py/,
  getaddrinfo: /\b(socket|base_events)\.py/,
  namedtuple: /collections\/__init__\.py/,
  TemporaryDirectory: /\btempfile\.py/,
  JSONDecoder: /json\/decoder\.py/,
  copyfileobj: /\bshutil\.py/,
  lru_cache: /\bfunctools\.py/,
  SequenceMatcher: /\bdifflib\.py/,
  make_archive: /\b(shutil|archive_util)\.py/,
});

export const PHRASES = questions({
  "parse command line arguments": /(argparse|optparse|getopt)\.py/,
  "rotate log file": /logging\/handlers\.py/,
  "decode base64": /base64\.py/,
  "http cookie expiry": /cookie\w*\.py/,
  "read zip archive comment": /zipfile\.py/,
  "event loop timeout": /asyncio\//,
  "thread lock acquire": /thread\w*\.py/,
  "how are email headers folded": /email\//,
  "decimal rounding context": /decimal\.py/,
  "temporary file cleanup": /tempfile\.py/,
  "socket timeout": /(socket|timeout)\w*\.py/,
  "walk directory tree": /walk/,
  "compile regular expression": /\bre\//,
  "pickle protocol version": /pickle\w*\.py/,
});

export const COMMON_WORDS = questions({ self: /self/i, return: /return/i, "def test": /test/i, "import os": /\bos\b/ });

export const SEARCHES = [...NAMES, ...PHRASES, ...COMMON_WORDS];

/** For the `email` package as a project of its own. */
export const EMAIL_SEARCHES = questions({
  FeedParser: /feedparser\.py/,
  parseaddr: /utils\.py/,
  decode_header: /header\.py/,
  "decode base64": /base64/,
  "how are headers folded": /fold/,
  "parse a date": /date/,
  "attach a file": /attach/,
  self: /self/,
});

/** Each function, and a file that calls it. */
export const CALLERS = questions({
  urlparse: /urllib\/request\.py/,
  copyfileobj: /\bzipfile\.py/,
  make_archive: /test_shutil\.py/,
  getaddrinfo: /\bsocket\.py/,
  parse_qsl: /\bcgi\.py/,
  b64encode: /base64mime\.py/,
  mkstemp: /\btempfile\.py/,
  formataddr: /test_email\.py/,
  format_exception: /\btraceback\.py/,
  doRollover: /logging\/handlers\.py/,
  parsedate_tz: /\b_parseaddr\.py/,
  heappush: /\bsched\.py/,
});

/** A default trace shares its first page between callers and much else, so any caller will do. */
export const TRACES = CALLERS.map(({ query }) => ({ query, answer: /called by/ }));

const BUG_REPORT = `json.loads fails on a trailing comma
Traceback (most recent call last):
  File "/usr/lib/python3.9/json/__init__.py", line 346, in loads
    return _default_decoder.decode(s)
  File "/usr/lib/python3.9/json/decoder.py", line 353, in raw_decode
    obj, end = self.scan_once(s, idx)
json.decoder.JSONDecodeError: Expecting property name enclosed in double quotes: line 1 column 9 (char 8)`;

export const EXPLORATIONS = questions({
  "How does logging rotate a file when it gets too large?": /logging\/handlers\.py/,
  "How does argparse match options to their arguments?": /\bargparse\.py/,
  "How are email headers folded?": /email\//,
  "How does the event loop run a scheduled callback?": /asyncio\/\w*events\.py/,
  "How does ThreadPoolExecutor start its workers?": /futures\/thread\.py/,
  "How is a zip archive's central directory read?": /\bzipfile\.py/,
  "How does urlparse split off the port?": /urllib\/parse\.py/,
  "When does a cookie expire in the cookie jar?": /http\/cookiejar\.py/,
  "How does lru_cache evict the oldest entry?": /\bfunctools\.py/,
  "How does subprocess wait for a child with a timeout?": /\bsubprocess\.py/,
  "How does a dataclass generate its __init__?": /\bdataclasses\.py/,
  [BUG_REPORT]: /json\/decoder\.py/,
});
