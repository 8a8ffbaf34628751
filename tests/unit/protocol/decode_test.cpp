#include "protocol/decode.hpp"

#include "protocol/text.hpp"
#include "unit/catch.hpp"
#include "unit/repeated.hpp"

using namespace ttt;
using namespace std::string_literals;

namespace {

bool reads_as(const std::string& text, const Request& expected) {
  const auto content = decode_request(text).content;
  return std::holds_alternative<Request>(content) && std::get<Request>(content) == expected;
}

/// "ok", or the code and the field at fault.
std::string verdict(const std::string& text) {
  const auto content = decode_request(text).content;
  const auto* error = std::get_if<Error>(&content);
  if (error == nullptr) return "ok";
  return std::string(name_of(error->code)) + (error->field ? " " + *error->field : "");
}

std::string create_named(const std::string& name) { return R"({"type":"create","name":")" + name + R"("})"; }

}  // namespace

TEST_CASE("each request is read with its defaults") {
  CHECK(reads_as(R"({"type":"create"})", Create{}));
  CHECK(reads_as(R"({"type":"create","variant":"classic","name":"Ada","mark":"random","opponent":"bot","level":"easy",
                     "seed":4294967295,"clock":{"initial_ms":1000,"increment_ms":60000}})",
                 Create{Variant::classic, "Ada", MarkChoice::random, Opponent::bot, Level::easy, 4294967295U,
                        TimeControl{Millis(1'000), Millis(60'000)}}));
  CHECK(reads_as(R"({"type":"join","room":"a"})", Join{"a"}));
  CHECK(reads_as(R"({"type":"resume","room":"a","token":"b"})", Resume{"a", "b"}));
  CHECK(reads_as(R"({"type":"watch","room":""})", Watch{""}));
  CHECK(reads_as(R"({"type":"match"})", Match{}));
  CHECK(reads_as(R"({"type":"move","cell":8,"game":2,"ply":0})", Play{Move{8}, {2, 0}}));
  CHECK(reads_as(R"({"type":"resign"})", Play{Resign{}}));
  CHECK(reads_as(R"({"type":"claim","game":1})", Play{Claim{}, {1}}));
  CHECK(reads_as(R"({"type":"new_game"})", Play{NewGame{true}}));
  CHECK(reads_as(R"({"type":"new_game","accept":false})", Play{NewGame{false}}));
  CHECK(reads_as(R"({"type":"undo"})", Play{Undo{}}));
  CHECK(reads_as(R"({"type":"undo","accept":false,"game":1,"ply":2,"undos":3})", Play{Undo{false}, {1, 2, 3}}));
  CHECK(reads_as(R"({"type":"react","reaction":" Good_Game"})", Play{React{Reaction::good_game}}));
  CHECK(reads_as(R"({"type":"create","correspondence":true,"clock":null})", Create{.correspondence = true}));
  CHECK(reads_as(R"({"type":"create","correspondence":false,"clock":{"initial_ms":100,"per_move":true}})",
                 Create{.clock = TimeControl{.initial = Millis(100), .per_move = true}}));
  CHECK(reads_as(R"({"type":"sync"})", Sync{}));
  CHECK(reads_as(R"({"type":"leave"})", Leave{}));
  CHECK(reads_as(R"({"type":"ping"})", Ping{}));
}

TEST_CASE("input as people send it means the same as the clean form") {
  const std::string text = GENERATE(as<std::string>(), "\xEF\xBB\xBF{\"type\":\"move\",\"cell\":4}",
                                    "\r\n{ \"cell\" : 4 ,\t\"type\" : \"move\" }\n", R"({"type":" MoVe ","cell":4})",
                                    R"({"type":"move","cell":4.0})", R"({"type":"move","cell":0.4e1})",
                                    R"({"type":"move","cell":4,"game":null,"ply":null,"id":null})");
  CAPTURE(text);
  CHECK(reads_as(text, Play{Move{4}}));
}

TEST_CASE("listed values take any case and null stands for absent") {
  CHECK(reads_as(R"({"type":"create","variant":" CLASSIC","mark":"o","level":null,"seed":null,"clock":null})",
                 Create{.variant = Variant::classic, .mark = MarkChoice::o}));
}

TEST_CASE("a cell is never rounded or wrapped or coerced") {
  const std::string cell = GENERATE(as<std::string>(), "4.9", "4294967300", "18446744073709551620", "260", "true",
                                    "\"4\"", "-1", "9", "[4]", "{}", "null", "1e30");
  CAPTURE(cell);
  CHECK(verdict(R"({"type":"move","cell":)" + cell + "}") == "invalid_request cell");
}

TEST_CASE("the sender's room decides which cells there are") {
  CHECK(std::get<Request>(decode_request(R"({"type":"move","cell":80})", Variant::ultimate).content) ==
        Request(Play{Move{80}}));
  CHECK(std::get<Error>(decode_request(R"({"type":"move","cell":81})", Variant::ultimate).content).field == "cell");
  CHECK(std::get<Error>(decode_request(R"({"type":"move","cell":9})", Variant::three_marks).content).field == "cell");
}

TEST_CASE("a refusal names the field at fault") {
  const auto [text, field] = GENERATE(table<std::string, std::string>({
      {R"({})", "type"},
      {R"({"type":"dance"})", "type"},
      {R"({"type":"ping","type":"ping"})", "type"},
      {R"({"type":"move"})", "cell"},
      {R"({"type":"move","cell":1,"cell":2})", "cell"},
      {R"({"type":"move","cell":1,"ply":null,"ply":2})", "ply"},
      {R"({"type":"move","cell":1,"ply":-1})", "ply"},
      {R"({"type":"move","cel":1})", "cel"},
      {R"({"type":"ping","extra":null})", "extra"},
      {R"({"type":"ping","a":[{"type":1}]})", "a"},
      {R"({"type":"resign","ply":1})", "ply"},
      {R"({"type":"new_game","accept":1})", "accept"},
      {R"({"type":"watch","room":7})", "room"},
      {R"({"type":"resume","room":"a"})", "token"},
      {R"({"type":"join","room":"a","token":"short"})", "token"},
      {R"({"type":"join","room":"a","token":"aaaaaaaaaaaaaaaaaaaaa+"})", "token"},
      {R"({"type":"create","variant":"chess"})", "variant"},
      {R"({"type":"create","level":"easy"})", "level"},
      {R"({"type":"create","opponent":"self","seed":1})", "seed"},
      {R"({"type":"create","opponent":"bot","seed":4294967296})", "seed"},
      {R"({"type":"create","clock":60})", "clock"},
      {R"({"type":"create","initial_ms":1000})", "initial_ms"},
      {R"({"type":"create","clock":{}})", "clock.initial_ms"},
      {R"({"type":"create","clock":{"initial_ms":999}})", "clock.initial_ms"},
      {R"({"type":"create","clock":{"initial_ms":{"initial_ms":1000}}})", "clock.initial_ms"},
      {R"({"type":"create","clock":{"initial_ms":1000,"initial_ms":1000}})", "clock.initial_ms"},
      {R"({"type":"create","clock":{"initial_ms":1000,"increment_ms":60001}})", "clock.increment_ms"},
      {R"({"type":"create","clock":{"initial_ms":1000,"name":"x"}})", "clock.name"},
      {R"({"type":"create","clock":{"initial_ms":99,"per_move":true}})", "clock.initial_ms"},
      {R"({"type":"create","clock":{"initial_ms":100,"per_move":false}})", "clock.initial_ms"},
      {R"({"type":"create","clock":{"initial_ms":100,"per_move":true,"increment_ms":1}})", "clock.increment_ms"},
      {R"({"type":"create","clock":{"initial_ms":1000,"per_move":1}})", "clock.per_move"},
      {R"({"type":"create","correspondence":true,"opponent":"self"})", "correspondence"},
      {R"({"type":"create","correspondence":true,"clock":{"initial_ms":1000}})", "correspondence"},
      {R"({"type":"create","opponent":"bot","level":"expert"})", "level"},
      {R"({"type":"create","opponent":"bot","level":"perfect","variant":"ultimate"})", "level"},
      {R"({"type":"react"})", "reaction"},
      {R"({"type":"react","reaction":"boo"})", "reaction"},
      {R"({"type":"undo","undos":-1})", "undos"},
      {R"({"type":"ping","id":9007199254740992})", "id"},
      {R"({"type":"ping","id":1.5})", "id"},
  }));
  CAPTURE(text);
  CHECK(verdict(text) == "invalid_request " + field);
}

TEST_CASE("what is not JSON is told apart from what is not a request") {
  for (const std::string& text :
       {""s, "{"s, "ping"s, R"({"type":"ping"}x)"s, "{\"type\":\"ping\"}\0junk"s, "{\"type\":\"\xFF\"}"s,
        "{\"name\":\"\xF0\x9F"s, R"({"name":"\ud83d"})"s, repeated("[", 9) + repeated("]", 9), repeated("[", 4'000)}) {
    CAPTURE(text);
    CHECK(verdict(text) == "invalid_json");
  }
  for (const std::string& text : {"4"s, "null"s, R"([{"type":"ping"}])"s, repeated("[", 8) + repeated("]", 8)}) {
    CAPTURE(text);
    CHECK(verdict(text) == "invalid_request");
  }
}

TEST_CASE("an id is carried back even by a refusal") {
  CHECK(decode_request(R"({"type":"ping","id":-9007199254740991})").id == "-9007199254740991");
  CHECK(decode_request(R"({"junk":1,"type":"dance","id":"a\"b\n"})").id == R"("a\"b\n")");
  CHECK(decode_request(R"({"deep":[[[[[[[[1]]]]]]]],"id":7})").id == "7");
  CHECK(decode_request(R"({"id":7,"type")").id.empty());
  CHECK(decode_request(R"({"type":"ping","id":""})").id == R"("")");
  CHECK(decode_request(R"({"type":"ping","id":1,"id":2})").id.empty());
  CHECK(verdict(R"({"type":"ping","id":")" + repeated("é", 64) + R"("})") == "ok");
  CHECK(verdict(R"({"type":"ping","id":")" + repeated("é", 65) + R"("})") == "invalid_request id");
}

TEST_CASE("a name is trimmed and measured in code points") {
  CHECK(reads_as(create_named(R"(\u3000 A da\t\n)"), Create{.name = "A da"}));
  CHECK(reads_as(create_named("   "), Create{}));
  CHECK(verdict(create_named(" " + repeated("\U0001F600", 32) + " ")) == "ok");
  for (const std::string& name :
       {repeated("a", 32) + "\U0001F600", R"(a\nb)"s, R"(a\u0000)"s, R"(a\u007f)"s, R"(a\u009fb)"s}) {
    CAPTURE(name);
    CHECK(verdict(create_named(name)) == "invalid_request name");
  }
}

TEST_CASE("a name loses what would disturb the text around it, and is no name if nothing shows") {
  CHECK(reads_as(create_named(R"(\u2069\u202E A\u2028d\u200Fa\u061C \u2029\u2066)"), Create{.name = "Ada"}));
  CHECK(verdict(create_named(repeated(R"(a\u202A)", 32))) == "ok");
  for (const char* blank : {R"(\u200B)", R"(\u200D \uFE0F)", R"(\u3164)", R"(\u2800\uFEFF)", R"(\u00AD\u202E)"}) {
    CAPTURE(blank);
    CHECK(reads_as(create_named(blank), Create{}));
  }
  // An emoji family, and a Persian word with a non-joiner in it.
  for (const char* joined : {"\U0001F468\u200D\U0001F469\u200D\U0001F467", "\u0645\u06CC\u200C\u0631\u0648\u0645"}) {
    CHECK(reads_as(create_named(joined), Create{.name = joined}));
  }
}

TEST_CASE("a room code is read as people type it") {
  CHECK(read_room_code(" 7kq2-m9xd\n") == "7KQ2M9XD");
  CHECK(read_room_code("oOiI\u2013lL\u00A001") == "00111101");
  CHECK(read_room_code("\uFF17\uFF2B\uFF51\uFF12\uFF0D\uFF2D\uFF19\uFF38\uFF24") == "7KQ2M9XD");
  CHECK(read_room_code("\uFEFF"
                       "7KQ2\u200B\u00ADM9\u2060XD\u200D") == "7KQ2M9XD");
  for (const char* typed : {"", "7KQ2M9X", "7KQ2M9XDD", "7KQ2M9XU", "7KQ2M9X\xFF", "match:classic"}) {
    CHECK(!read_room_code(typed));
  }
}
