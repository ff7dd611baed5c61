/** The paths that each language's test runners collect. Every pattern ends in the language's own extensions. */
export const COLLECTED_TESTS: RegExp[] = [
  /(?:[._-](?:tests?|spec|cy)(?:-d)?|(?:^|\/)test[_-][^/]*|^tests?|(?:^|\/)(?:tests?|__tests__|specs?)\/.*)(?<!\.d)\.[cm]?[jt]sx?$/,
  /(?:(?:^|\/)(?:(?:unit)?test_[^/]*|tests)|_tests?)\.py$/,
  /_test\.go$/,
  /(?:(?:^|\/)tests\/.*|(?:^|[/_])tests|_test)\.rs$/,
  /(?:[A-Za-z0-9](?:Tests?|TestCase)|(?:^|\/)\w*[tT]est\/(?:.*\/)?(?:Test\w+|\w+(?:Spec|Suite|IT)))\.(?:java|kt|scala|groovy)$/,
  /(?:(?:^|\/)test[_-][^/]*|[._-](?:unit)?tests?|[a-z0-9]Tests?)\.(?:c|cc|cpp|cxx)$/,
  /(?:[A-Za-z0-9.]Tests?|[a-z0-9]Specs)\.(?:cs|swift|php)$/,
  /(?:(?:^|\/)(?:test|spec)_(?!helper)[^/]*|_(?:test|spec))\.(?:rb|lua)$/,
  /_test\.(?:exs|dart)$/,
  /(?:(?:(?:^|\/)test[_-][^/]*|[._-]test)\.(?:sh|bash)|\.bats)$/,
];
