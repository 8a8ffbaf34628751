#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <new>
#include <utility>

#include <boost/system/error_code.hpp>

namespace ttt {

/// Holds the handler of one read. Unlike std::function it takes Beast's handlers, which cannot be
/// copied, and keeps them in place, so that a request costs no allocation.
class ReadHandler {
 public:
  using Error = boost::system::error_code;

  ReadHandler() = default;
  ReadHandler(const ReadHandler&) = delete;
  ReadHandler& operator=(const ReadHandler&) = delete;
  ~ReadHandler() { reset(); }

  [[nodiscard]] bool is_set() const { return held_ != nullptr; }

  template <class Handler>
  void set(Handler handler) {
    if constexpr (sizeof(Holder<Handler>) <= capacity) {
      reset();
      held_ = new (storage_.data()) Holder<Handler>(std::move(handler));
    } else {
      set([large = std::make_unique<Handler>(std::move(handler))](Error error, std::size_t size) {
        (*large)(error, size);
      });
    }
  }

  /// The handler may set another, or destroy this object.
  void call_once(Error error, std::size_t size) { held_->call_once(*this, error, size); }

  void reset() {
    if (is_set()) std::exchange(held_, nullptr)->~Held();
  }

 private:
  static constexpr std::size_t capacity = 192;

  struct Held {
    virtual ~Held() = default;
    virtual void call_once(ReadHandler& owner, Error error, std::size_t size) = 0;
  };

  template <class Handler>
  struct Holder final : Held {
    explicit Holder(Handler&& given) : handler(std::move(given)) {}

    void call_once(ReadHandler& owner, Error error, std::size_t size) override {
      Handler taken = std::move(handler);
      owner.reset();
      taken(error, size);
    }

    Handler handler;
  };

  Held* held_ = nullptr;
  alignas(std::max_align_t) std::array<std::byte, capacity> storage_;
};

}  // namespace ttt
