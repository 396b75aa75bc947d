#include "core/queries/language/span_filling.h"

#include <algorithm>

#include "core/base/strings.h"
#include "core/eval/masked_scores.h"

namespace lexiscope {
namespace {

Encoding encodeWithMasks(const MaskedLm& model, std::string_view prompt, size_t masks) {
    std::string text(prompt);
    for (size_t i = hasMask(prompt) ? masks : 0; i < masks; ++i) text += " [MASK]";
    Encoding encoding = withOwnMasks(model, text);
    if (encoding.cut > 0) {
        throw Error("The text and its gaps are {}, and this model reads {}. Shorten the text{}.",
                    countOf(encoding.size() + encoding.cut, "token"), model.limit(),
                    hasMask(prompt) ? "" : ", or lower --tokens");
    }
    return encoding;
}

std::string spelledToken(const PieceTokenizer& tokenizer, std::string_view name) {
    if (const auto id = tokenizer.vocabulary().words.find(name); id && !tokenizer.rules().isWordPiece())
        return tokenizer.spelling(*id);
    if (name.starts_with(continuationPrefix)) return std::string(name.substr(continuationPrefix.size()));
    return fmt::format("{}{}", closesPhrase(name) ? "" : " ", name);
}

}  // namespace

Generation fillSpan(const MaskedLm& model, std::string_view prompt, const Settings& settings,
                    const Progress& progress) {
    const PieceTokenizer& tokenizer = model.tokenizer();
    Encoding encoding = encodeWithMasks(model, prompt, settings.count("tokens"));
    std::vector<size_t> open;
    for (size_t position = 0; position < encoding.size(); ++position) {
        if (encoding.tokens[position].name == tokenizer.rules().mask) open.push_back(position);
    }
    if (open.empty()) throw Error("This model's vocabulary has no mask token.");
    const std::vector<size_t> masks = open;
    const size_t passes = settings.text("decoder") == "parallel" ? 1 : std::min(settings.count("passes"), masks.size());

    Random random(settings.count("seed"));
    std::vector<double> confidence(encoding.size());
    Generation made;
    for (size_t pass = 1; pass <= passes; ++pass) {
        progress.step("Filling", static_cast<double>(pass - 1) / static_cast<double>(passes));
        std::vector<DecodingPass::Status> statuses(encoding.size(), DecodingPass::Status::Earlier);
        for (size_t i = 0; std::vector<double> & distribution : model.fillAll(encoding, open)) {
            for (const PieceRules::Added& special : tokenizer.rules().added) {
                if (const auto id = tokenizer.idOf(special.name())) distribution[*id] = 0;
            }
            const size_t position = open[i++];
            const WordId id = drawToken(distribution, settings, random);
            encoding.tokens[position] = {id, std::string(tokenizer.vocabulary().words[id])};
            confidence[position] = distribution[id];
            statuses[position] = DecodingPass::Status::Written;
        }
        open = masks;
        std::ranges::stable_sort(open, {}, [&](size_t position) { return confidence[position]; });
        open.resize(masks.size() * (passes - pass) / passes);
        for (const size_t position : open) statuses[position] = DecodingPass::Status::MaskedAgain;
        made.passes.push_back({0, {}});
        for (size_t position = masks.front(); position <= masks.back(); ++position)
            made.passes.back().tokens.push_back({encoding.tokens[position].name, statuses[position]});
    }

    for (const size_t position : masks) {
        made.tokens.push_back(encoding.tokens[position].id);
        made.text += spelledToken(tokenizer, made.names.emplace_back(encoding.tokens[position].name));
    }
    for (const Encoding::Token& token : encoding.tokens) {
        if (!token.special) made.whole += spelledToken(tokenizer, token.name);
    }
    if (prompt.empty() || prompt.ends_with(' ') || hasMask(prompt)) made.text = std::string(trimmed(made.text));
    made.text = qString(made.text).toStdString();
    made.whole = hasMask(prompt) ? qString(trimmed(made.whole)).toStdString() : std::string(prompt) + made.text;
    made.copied.resize(masks.size());
    return made;
}

}  // namespace lexiscope
