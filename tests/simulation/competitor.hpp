#pragma once

#include <string>

#include "simulation/client.hpp"

namespace ttt {

/// The tournament that all competitors are in. Whoever finds that there is none makes the next.
struct Contest {
  std::string code;
  std::string organisers_token;
};

/// A client who plays in tournaments, and now and then takes a hand in running them.
class Competitor final : public Client {
 public:
  Competitor(Dice& dice, Referee& referee, std::vector<std::string>& invites, Contest& contest)
      : Client(dice, referee, invites), contest_(contest) {}

  /// After a drop, an entrant simply asks for a match again.
  bool return_to_seat() override { return false; }

 private:
  void find_a_room() override;
  void play() override;
  void on_other_reply(const Asked& asked, const Json& reply) override;
  void manage();
  void ask(Json request);

  Contest& contest_;
  /// The tournament that this client is known to have entered.
  std::string entered_;
  std::string entrants_token_ = dice().token();
};

}  // namespace ttt
