#include "core/text/pre_tokenizer.h"

#include "core/base/json.h"
#include "core/base/strings.h"
#include "core/text/byte_pairs.h"
#include "core/text/text_pattern.h"

namespace lexiscope {
namespace {

constexpr size_t mostSplittingSteps = 16;

size_t spaceOrMarkLength(std::string_view text) {
    return text.starts_with(' ') ? 1 : text.starts_with(spaceName) ? spaceName.size() : 0;
}

}  // namespace

void splitBeforeSpaces(std::string_view text, bool keepRuns, const std::function<void(std::string_view)>& visit) {
    size_t begin = 0;
    bool afterSpace = false;
    for (size_t offset = 0; offset < text.size();) {
        const size_t space = spaceOrMarkLength(text.substr(offset));
        if (space > 0 && offset > begin && !(keepRuns && afterSpace)) {
            visit(text.substr(begin, offset - begin));
            begin = offset;
        }
        afterSpace = space > 0;
        offset += std::max<size_t>(space, 1);
    }
    if (begin < text.size()) visit(text.substr(begin));
}

PreTokenizer::PreTokenizer(const nlohmann::json& description) {
    if (!description.is_null()) add(description);
}

void PreTokenizer::add(const nlohmann::json& step) {
    const auto addPattern = [this](const TextPattern& pattern, bool keepsMatches, bool keepsRest) {
        steps_.emplace_back([=](std::string_view text, bool, const Visit& visit) {
            pattern.split(text, [&](std::string_view part, bool matches) {
                if (matches ? keepsMatches : keepsRest) visit(part, part.data() - text.data());
            });
        });
    };
    const std::string type = step.at("type");
    if (type == "Sequence") {
        for (const nlohmann::json& each : step.at("pretokenizers")) add(each);
    } else if (type == "ByteLevel") {
        if (!step.value("use_regex", true)) return;
        steps_.emplace_back([](std::string_view text, bool, const Visit& visit) {
            splitBeforeMerging(text, [&](std::string_view word) { visit(word, word.data() - text.data()); });
        });
    } else if (type == "Split") {
        const std::string behaviour = step.at("behavior");
        if (behaviour != "Isolated" && behaviour != "Removed")
            throw Error("its pre-tokeniser Split has the behavior {}, which is not supported", inQuotes(behaviour));
        const bool inverted = step.value("invert", false);
        addPattern(TextPattern::described(step.at("pattern")), behaviour == "Isolated" || inverted,
                   behaviour == "Isolated" || !inverted);
    } else if (type == "Digits") {
        addPattern(TextPattern(step.at("individual_digits") ? R"(\p{N})" : R"(\p{N}+)"), true, true);
    } else if (type == "WhitespaceSplit") {
        addPattern(TextPattern(QString(unicodeSpace) + '+'), false, true);
    } else if (type == "Metaspace") {
        addMetaspace(step);
    } else {
        throw Error("its pre-tokeniser {} is not supported", inQuotes(type));
    }
    if (steps_.size() > mostSplittingSteps) throw Error("its pre-tokeniser has over {} steps", mostSplittingSteps);
}

void PreTokenizer::addMetaspace(const nlohmann::json& step) {
    if (const std::string mark = step.at("replacement"); mark != spaceName)
        throw Error("its Metaspace has the replacement {}, and only {} is supported", inQuotes(mark), spaceName);
    const std::string scheme = step.value("add_prefix_space", true) ? step.value("prepend_scheme", "always") : "never";
    if (scheme != "always" && scheme != "first" && scheme != "never")
        throw Error("its Metaspace has the prepend_scheme {}, which is not supported", inQuotes(scheme));
    steps_.emplace_back(
        [scheme, splits = step.value("split", true)](std::string_view text, bool opens, const Visit& visit) {
            const bool prefixed = (scheme == "always" || (scheme == "first" && opens)) && spaceOrMarkLength(text) == 0;
            const std::string spaced = std::string(prefixed ? " " : "").append(text);
            const auto visitWord = [&](std::string_view word) {
                visit(word, word.data() - spaced.data() - (prefixed ? 1 : 0));
            };
            splits ? splitBeforeSpaces(spaced, false, visitWord) : visitWord(spaced);
        });
}

void PreTokenizer::splitFrom(size_t step, std::string_view text, ptrdiff_t begin, bool opens,
                             const Visit& visit) const {
    if (text.empty()) return;
    if (step == steps_.size()) return visit(text, begin);
    steps_[step](text, opens && begin <= 0, [&](std::string_view part, ptrdiff_t offset) {
        splitFrom(step + 1, part, begin + offset, opens, visit);
    });
}

}  // namespace lexiscope
