#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

namespace lexiscope {

/// SplitMix64 (Steele, Lea and Flood 2014). Unlike <random>'s distributions, it gives the same numbers everywhere.
class Random {
public:
    explicit Random(uint64_t seed) : state_(seed) {}

    /// Returns an independent generator for one unit of work, so that results do not depend on thread scheduling.
    Random fork(uint64_t stream) const { return Random(Random(state_ ^ Random(stream).next()).next()); }

    uint64_t next() {
        uint64_t z = state_ += 0x9e3779b97f4a7c15U;
        z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9U;
        z = (z ^ (z >> 27)) * 0x94d049bb133111ebU;
        return z ^ (z >> 31);
    }
    uint32_t below(uint64_t bound) { return static_cast<uint32_t>(((next() >> 32) * bound) >> 32); }
    /// Returns a uniform sample from [0, 1).
    float uniform() { return static_cast<float>(next() >> 40) * 0x1p-24F; }

    template <typename T>
    void shuffle(std::vector<T>& items) {
        for (size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[below(i)]);
    }

private:
    uint64_t state_;
};

/// Draws indices in proportion to their weights in constant time (Walker's alias method).
class AliasSampler {
public:
    explicit AliasSampler(std::span<const double> weights);

    uint32_t draw(Random& random) const {
        const uint64_t bits = random.next();
        const auto index = static_cast<uint32_t>(((bits >> 32) * cells_.size()) >> 32);
        const Cell cell = cells_[index];
        return static_cast<uint32_t>(bits) < cell.threshold ? index : cell.alias;
    }

private:
    struct Cell {
        uint32_t threshold;
        uint32_t alias;
    };
    std::vector<Cell> cells_;
};

/// Returns a hash that is the same on every machine and in every release, because data splits depend on it.
uint64_t stableHash(std::string_view text);

}  // namespace lexiscope
