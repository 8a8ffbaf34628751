#include "protocol/analysis.hpp"

#include <nlohmann/json.hpp>

#include "unit/catch.hpp"
#include "unit/game/games.hpp"

using namespace ttt;
using nlohmann::json;

namespace {

json analysis_of(const AnalysisQuery& query) {
  auto analysis = std::get<Analysis>(read_analysis_query(query));
  for (AnalysedPosition& position : analysis) position.options = options_in(position.game);
  return json::parse(encode_analysis(analysis));
}

std::string refusal_of_analysis(const AnalysisQuery& query) {
  const Error error = std::get<Error>(read_analysis_query(query));
  CHECK(error.code == ErrorCode::invalid_request);
  return error.field.value() + ": " + error.message;
}

}  // namespace

TEST_CASE("an analysis values every option of every position") {
  const json analysis = analysis_of({" Classic", "0, 3,1,4,2"});
  CHECK(analysis["variant"] == "classic");
  const json& positions = analysis["positions"];
  REQUIRE(positions.size() == 6);
  CHECK(!positions[0].contains("boards"));
  CHECK(positions[0]["options"][8] == json{{"cell", 8}, {"result", "draw"}, {"plies", nullptr}});
  CHECK(positions[4]["options"][0] == json{{"cell", 2}, {"result", "win"}, {"plies", 1}});
  CHECK(positions[5]["turn"].is_null());
  CHECK(positions[5]["options"] == json::array());
  CHECK(positions[5]["outcome"]["lines"] == json::parse("[[0,1,2]]"));
}

TEST_CASE("an analysis with no parameters is of the default variant's empty board") {
  const json analysis = analysis_of({});
  CHECK(analysis["variant"] == "recursive");
  REQUIRE(analysis["positions"].size() == 1);
  CHECK(analysis["positions"][0]["options"][4] == json{{"cell", 4}, {"result", "win"}, {"plies", 11}});
}

TEST_CASE("an analysis of three marks says which mark vanished") {
  const json last = analysis_of({"three_marks", "0,1,2,4,3,5,7"})["positions"].back();
  CHECK(last["vanished"] == 0);
  CHECK(last["queue"] == json{1, 2, 4, 3, 5, 7});
  CHECK(last["turn"] == "O");
}

TEST_CASE("from leaves out the first positions of an analysis") {
  const json all = analysis_of({"classic", "4,0,8"})["positions"];
  CHECK(analysis_of({"classic", "4,0,8", "0"})["positions"] == all);
  CHECK(analysis_of({"classic", "4,0,8", " 2 "})["positions"] == json::array({all[2], all[3]}));
  CHECK(analysis_of({"classic", "4,0,8", "3"})["positions"] == json::array({all[3]}));
  const auto* from = GENERATE("4", "-1", "1.5", "two", "99999999999999999999999");
  CHECK(refusal_of_analysis({"classic", "4,0,8", from}) ==
        "from: from must be a whole number from 0 to 3, the number of moves");
}

TEST_CASE("an analysis of ultimate has boards and scores and gives only proved results") {
  const Analysis analysis{{play(Variant::ultimate, {0, 3, 27, 4, 36, 5}),
                           {{45, std::nullopt, 437}, {46, Value{Result::loss, 6}, 0}, {47, Value{}, 500}}}};
  const json position = json::parse(encode_analysis(analysis))["positions"][0];
  CHECK(position["board"].size() == 81);
  CHECK(position["boards"] == json::parse(R"(["O",null,null,null,null,null,null,null,null])"));
  CHECK(position["options"] ==
        json::parse(R"([{"cell":45,"result":null,"plies":null,"score":0.437,"sends_to":[1,2,3,4,5,6,7,8]},
                                               {"cell":46,"result":"loss","plies":6,"score":0,"sends_to":[1]},
                                               {"cell":47,"result":"draw","plies":null,"score":0.5,"sends_to":[2]}])"));
}

TEST_CASE("an analysis says which move is illegal") {
  CHECK(refusal_of_analysis({"", "4,4"}) == "moves: move 2 is to cell 4, which is already marked");
  CHECK(refusal_of_analysis({"", "4,9"}) == "moves: move 2 must be a cell from 0 to 8");
  CHECK(refusal_of_analysis({"", "4,,0"}) == "moves: move 2 must be a cell from 0 to 8");
  CHECK(refusal_of_analysis({"", "0,3,1,4,2,5"}) == "moves: move 6 comes after the end of the game");
  CHECK(refusal_of_analysis({"ultimate", "81"}) == "moves: move 1 must be a cell from 0 to 80");
  CHECK(refusal_of_analysis({"ultimate", "40,0"}) ==
        "moves: move 2 is to cell 0, which is in a board that may not be played then");
  CHECK(refusal_of_analysis({"chess"}) ==
        "variant: variant must be one of recursive, classic, three_marks, ultimate, ultimate_majority");
}
