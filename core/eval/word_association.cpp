#include "core/eval/word_association.h"

#include <algorithm>
#include <numeric>

#include "core/base/random.h"

namespace lexiscope {

AssociationTest::AssociationTest(const WordVectors& vectors, const AssociationLists& lists) {
    std::array<std::vector<WordId>, 4> ids;
    for (size_t list = 0; list < lists.size(); ++list) {
        for (const std::string& word : lists.at(list).words) {
            const std::optional<WordId> id = vectors.findInAnyCase(word);
            if (!id || vectors.isZero(*id)) {
                missing.push_back(word);
            } else if (std::ranges::count(ids.at(list), *id) == 0) {
                if (list == 1 && std::ranges::count(ids[0], *id) > 0)
                    throw Error("{} is in both lists of targets.", inQuotes(word));
                ids.at(list).push_back(*id);
                if (list < targets.size()) targets.at(list).push_back({word, 0});
            }
        }
        if (ids.at(list).empty())
            throw Error("These vectors have none of the words of the list {}.", inQuotes(lists.at(list).name));
    }
    std::vector<double> all;
    std::array<double, 2> means{};
    for (size_t list = 0; list < targets.size(); ++list) {
        for (size_t i = 0; i < ids.at(list).size(); ++i) {
            const Vector unit = vectors.unit(ids.at(list)[i]);
            const auto meanCosine = [&](const std::vector<WordId>& attributes) {
                double sum = 0;
                for (const WordId attribute : attributes) sum += vectors.cosine(unit, attribute);
                return sum / static_cast<double>(attributes.size());
            };
            targets.at(list)[i].association = all.emplace_back(meanCosine(ids[2]) - meanCosine(ids[3]));
            means.at(list) += all.back() / static_cast<double>(ids.at(list).size());
        }
    }
    const double mean = std::reduce(all.begin(), all.end()) / static_cast<double>(all.size());
    double squares = 0;
    for (const double each : all) squares += (each - mean) * (each - mean);
    if (squares == 0)
        throw Error("Every target is equally close to both lists of attributes, so there is no effect size.");
    effectSize = (means[0] - means[1]) / std::sqrt(squares / static_cast<double>(all.size() - 1));
    permute(std::move(all));
}

void AssociationTest::permute(std::vector<double> associations) {
    constexpr size_t mostPermutations = 200'000;
    const size_t first = targets[0].size();
    // With the sizes fixed, the difference of the means rises with the sum over the first list.
    const auto firstSum = [&] {
        return std::reduce(associations.begin(), associations.begin() + static_cast<ptrdiff_t>(first));
    };
    const double observed = firstSum() - 1e-12;
    double divisions = 1;
    for (size_t i = 0; i < first; ++i)
        divisions = divisions * static_cast<double>(associations.size() - i) / static_cast<double>(i + 1);
    exact = divisions <= mostPermutations;
    // The observed division is one of the permutations, so the p-value is never 0.
    size_t reaching = 1;
    permutations = 1;
    std::vector<int> chosen(associations.size());
    std::fill_n(chosen.begin(), first, 1);
    for (Random random(1);
         exact ? std::prev_permutation(chosen.begin(), chosen.end()) : permutations < mostPermutations;
         ++permutations) {
        if (!exact) random.shuffle(associations);
        reaching +=
            std::inner_product(associations.begin(), associations.end(), chosen.begin(), 0.0) >= observed ? 1 : 0;
    }
    pValue = static_cast<double>(reaching) / static_cast<double>(permutations);
}

}  // namespace lexiscope
