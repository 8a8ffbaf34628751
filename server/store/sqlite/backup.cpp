#include "store/sqlite/backup.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <system_error>

#include "store/sqlite/format.hpp"

namespace ttt {
namespace {

namespace fs = std::filesystem;

void sync_to_disk(const fs::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const int error = descriptor < 0 || fsync(descriptor) != 0 ? errno : 0;
  if (descriptor >= 0) close(descriptor);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot sync " + path.string());
}

/// An empty file beside the target, since only a rename within one file system is atomic.
class PartialCopy {
 public:
  explicit PartialCopy(const fs::path& target) : path_(target.string() + ".partial-XXXXXX") {
    const int descriptor = mkstemp(path_.data());
    if (descriptor < 0) {
      throw std::system_error(
          errno, std::generic_category(),
          "user id " + std::to_string(geteuid()) + " cannot write in " + target.parent_path().string());
    }
    close(descriptor);
  }
  PartialCopy(const PartialCopy&) = delete;
  PartialCopy& operator=(const PartialCopy&) = delete;
  ~PartialCopy() { unlink(path_.c_str()); }

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::string path_;
};

void check_target(const std::string& source, const std::string& target) {
  for (const char* suffix : {"", "-wal", "-shm"}) {
    if (target == source + suffix) throw StoreError("that is the store itself");
  }
  if (fs::exists(target) && !fs::is_regular_file(target)) throw StoreError("the target must be a file's name");
  // SQLite would apply that log to the copy, and so ruin it.
  if (fs::exists(target + "-wal")) throw StoreError("the target is a database in use: it has a -wal file beside it");
}

void copy_snapshot(const fs::path& source, const fs::path& target) {
  sqlite::Database database(source);
  if (database.integer("PRAGMA application_id") != sqlite::application_id) {
    throw StoreError("it is not a tic-tac-toe database");
  }
  // If no server is running, this clears away the empty log that reading makes.
  database.checkpoint_on_close();
  check_target(source, target);

  const PartialCopy copy(target);
  // Unlike SQLite's backup API, this never starts again when the server writes. It needs no temporary folder.
  database.execute("PRAGMA temp_store = MEMORY");
  database.prepare("VACUUM INTO ?").run(copy.path());
  fs::permissions(copy.path(), fs::status(source).permissions());
  sync_to_disk(copy.path());
  fs::rename(copy.path(), target);
  sync_to_disk(target.parent_path());
}

}  // namespace

void back_up_sqlite(const std::string& source, const std::string& target) {
  try {
    copy_snapshot(fs::weakly_canonical(fs::absolute(source)), fs::weakly_canonical(fs::absolute(target)));
  } catch (const std::runtime_error& error) {
    throw StoreError("cannot back up " + source + " to " + target + ": " + error.what());
  }
}

}  // namespace ttt
