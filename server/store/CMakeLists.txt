add_library(ttt_store STATIC
  paging.cpp
  memory/memory_store.cpp memory/record_table.cpp
  redis/connection.cpp redis/diagnosis.cpp redis/framing.cpp redis/link.cpp redis/listing.cpp redis/redis_store.cpp
  redis/transport.cpp redis/watchlist.cpp
  sqlite/backup.cpp sqlite/database.cpp sqlite/database_file.cpp sqlite/format.cpp sqlite/old_journal.cpp
  sqlite/raw_file.cpp sqlite/sqlite_store.cpp sqlite/tables.cpp)
target_link_libraries(ttt_store PUBLIC ttt_base Boost::headers Threads::Threads
                                PRIVATE OpenSSL::SSL PkgConfig::hiredis PkgConfig::sodium SQLite::SQLite3
                                        spdlog::spdlog fmt::fmt)
