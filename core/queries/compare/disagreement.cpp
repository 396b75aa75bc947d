#include "core/queries/compare/disagreement.h"

#include <algorithm>
#include <cmath>

#include "core/base/strings.h"
#include "core/runs/run_text.h"

namespace lexiscope {

std::vector<Disagreement> disagreementsOf(ModelCache& cache, const Run& firstRun, const Run& secondRun, size_t count,
                                          const Progress& progress) {
    Workspace workspace(cache.workspace());
    const TrainingData data = firstRun.hasData() ? loadTrainingData(workspace, firstRun, progress) : TrainingData();
    if (!data.valid) throw Error("{} has no validation text to compare on.", inQuotes(firstRun.name));
    const auto first = cache.model<CausalLm>(firstRun, weightsAt(workspace, firstRun));
    const auto second = cache.model<CausalLm>(secondRun, weightsAt(workspace, secondRun));
    if (first->lexicon().fingerprint() != second->lexicon().fingerprint() || !first->isNormalised() ||
        !second->isNormalised()) {
        throw Error("Only models that give probabilities over one vocabulary can be compared word by word.");
    }
    const LmText encoded = encodedFor(first->lexicon(), data, "valid", progress);
    const std::vector<double> ofFirst = first->probabilities(encoded, progress);
    const std::vector<double> ofSecond =
        second->probabilities(encodedFor(second->lexicon(), data, "valid", progress), progress);
    const size_t longest = first->lexicon().textSettings().tokenizer == TextSettings::Tokenizer::Chars ? 60 : 14;

    std::vector<Disagreement> all;
    size_t begin = 0;
    for (const size_t end : encoded.sentenceEnds) {
        Disagreement sentence;
        for (size_t i = begin; i < end && end - begin <= longest; ++i) {
            sentence.tokens.emplace_back(first->lexicon().name(encoded.tokens[i]));
            sentence.total += sentence.bits.emplace_back(std::log2(ofFirst[i]) - std::log2(ofSecond[i]));
        }
        if (std::isfinite(sentence.total) && sentence.total != 0) all.push_back(std::move(sentence));
        begin = end;
    }
    std::ranges::stable_sort(all, std::greater(), &Disagreement::total);
    all.erase(std::ranges::unique(all, {}, &Disagreement::tokens).begin(), all.end());
    std::vector<Disagreement> chosen;
    for (size_t i = 0; i < std::min(count, all.size()); ++i)
        chosen.push_back(all[i % 2 == 0 ? i / 2 : all.size() - 1 - i / 2]);
    return chosen;
}

Table disagreementTable(const std::vector<Disagreement>& sentences) {
    Table table{{"Bits for the first", "Sentence"}};
    for (const Disagreement& sentence : sentences)
        table.rows.push_back({Cell::real(sentence.total, 1), join(sentence.tokens, " ")});
    return table;
}

}  // namespace lexiscope
