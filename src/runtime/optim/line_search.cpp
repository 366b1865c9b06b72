#include "runtime/optim/line_search.h"

#include <algorithm>
#include <array>

namespace capi::runtime {
namespace {

constexpr double kSufficientDecrease = 1e-4;
constexpr double kCurvature = 0.9;
constexpr double kNarrowestBracket = 1e-9;

// The minimum, within the bounds, of the cubic that has the losses and slopes of both probes.
Rounded cubic_minimum(const Probe& a, const Probe& b, Rounded lowest, Rounded highest) {
  const Rounded mean = a.slope + b.slope - (3 * (a.loss - b.loss) / (a.step - b.step));
  const Rounded discriminant = (mean * mean) - (a.slope * b.slope);
  if (!(discriminant >= 0)) return (lowest + highest) / 2;
  const Rounded root = discriminant.sqrt();
  const Probe& left = a.step <= b.step ? a : b;
  const Probe& right = a.step <= b.step ? b : a;
  const Rounded share = (right.slope + root - mean) / (right.slope - left.slope + (2 * root));
  return std::min(std::max(right.step - ((right.step - left.step) * share), lowest), highest);
}

class Search {
 public:
  Search(const std::function<Probe(Rounded)>& probe, const Probe& start, int64_t budget)
      : probe_(probe), start_(start), budget_(budget) {}

  // Takes longer and longer steps, until the last two enclose a good one.
  Probe run(Rounded first_step, Rounded direction_norm) {
    Probe previous = start_;
    Probe current = probe_(first_step);
    for (; spent_ < budget_; ++spent_) {
      const bool is_worse = is_too_high(current) || (spent_ > 1 && current.loss >= previous.loss);
      if (!is_worse && is_flat(current)) return current;
      if (is_worse || current.slope >= 0) return narrow({previous, current}, direction_norm);
      const Rounded next = cubic_minimum(previous, current, current.step + (0.01 * (current.step - previous.step)),
                                         current.step * 10);
      previous = std::exchange(current, probe_(next));
    }
    return start_.loss <= current.loss ? start_ : current;
  }

 private:
  [[nodiscard]] bool is_too_high(const Probe& at) const {
    return at.loss > start_.loss + (kSufficientDecrease * at.step * start_.slope);
  }

  [[nodiscard]] bool is_flat(const Probe& at) const { return at.slope.abs() <= -kCurvature * start_.slope; }

  Probe narrow(std::array<Probe, 2> ends, Rounded direction_norm) {
    size_t best = ends[0].loss <= ends[1].loss ? 0 : 1;
    for (; spent_ < budget_; ++spent_) {
      if ((ends[1].step - ends[0].step).abs() * direction_norm < kNarrowestBracket) break;
      const Probe inner = probe_(step_between(ends));
      Probe& other = ends.at(1 - best);
      if (is_too_high(inner) || inner.loss >= ends.at(best).loss) {
        other = inner;
        best = ends[0].loss <= ends[1].loss ? 0 : 1;
        continue;
      }
      if (is_flat(inner)) return inner;
      if (inner.slope * (other.step - ends.at(best).step) >= 0) other = ends.at(best);
      ends.at(best) = inner;
    }
    return ends.at(best);
  }

  // A step within a tenth of an end makes little progress. One is allowed, but not two in a row.
  Rounded step_between(const std::array<Probe, 2>& ends) {
    const Rounded lowest = std::min(ends[0].step, ends[1].step);
    const Rounded highest = std::max(ends[0].step, ends[1].step);
    const Rounded step = cubic_minimum(ends[0], ends[1], lowest, highest);
    const Rounded margin = 0.1 * (highest - lowest);
    const bool is_near_an_end = std::min(highest - step, step - lowest) < margin;
    const bool must_move = is_near_an_end && (was_near_an_end_ || step >= highest || step <= lowest);
    was_near_an_end_ = is_near_an_end && !must_move;
    if (!must_move) return step;
    return (step - highest).abs() < (step - lowest).abs() ? highest - margin : lowest + margin;
  }

  const std::function<Probe(Rounded)>& probe_;
  const Probe& start_;
  int64_t budget_;
  int64_t spent_ = 0;
  bool was_near_an_end_ = false;
};

}  // namespace

Probe strong_wolfe(const std::function<Probe(Rounded step)>& probe, const Probe& start, Rounded first_step,
                   Rounded direction_norm, int64_t budget) {
  return Search(probe, start, budget).run(first_step, direction_norm);
}

}  // namespace capi::runtime
