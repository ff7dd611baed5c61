/* A libSQL extension. rows_read() gives the rows that the connection's statements have read since it was last called,
   by the counter from which Turso bills. */
#include <sqlite3ext.h>
#include <string.h>
SQLITE_EXTENSION_INIT1

#define LIBSQL_STMTSTATUS_ROWS_READ 1025

static sqlite3_int64 total;

static int count(unsigned event, void *context, void *statement, void *elapsed) {
  int rows = sqlite3_stmt_status(statement, LIBSQL_STMTSTATUS_ROWS_READ, 1);
  const char *sql = sqlite3_sql(statement);
  /* FTS5 reads its own tables by statements that name 'main'. sqld counts only those that a client sent. */
  if (sql && !strstr(sql, "'main'.")) total += rows;
  return 0;
}

static void take(sqlite3_context *context, int argc, sqlite3_value **argv) {
  sqlite3_result_int64(context, total);
  total = 0;
}

int sqlite3_extension_init(sqlite3 *db, char **error, const sqlite3_api_routines *api) {
  SQLITE_EXTENSION_INIT2(api);
  sqlite3_trace_v2(db, SQLITE_TRACE_PROFILE, count, 0);
  return sqlite3_create_function(db, "rows_read", 0, SQLITE_UTF8, 0, take, 0, 0);
}
