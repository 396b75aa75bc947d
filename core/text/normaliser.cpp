#include "core/text/normaliser.h"

#include <map>
#include <numeric>

#include "core/base/error.h"
#include "core/base/json.h"
#include "core/base/strings.h"
#include "core/text/character_map.h"
#include "core/text/text_pattern.h"
#include "core/text/unicode_breaks.h"

namespace lexiscope {
namespace {

/// Published tokenisers have at most five steps, and none makes a text over 18 times as long.
constexpr size_t mostNormaliserSteps = 16;
constexpr size_t mostGrowth = 32;

}  // namespace

Normaliser::Normaliser(const nlohmann::json& description) {
    if (!description.is_null()) add(description);
}

void Normaliser::add(const nlohmann::json& step) {
    static const std::map<std::string, QString::NormalizationForm> forms{{"NFC", QString::NormalizationForm_C},
                                                                         {"NFD", QString::NormalizationForm_D},
                                                                         {"NFKC", QString::NormalizationForm_KC},
                                                                         {"NFKD", QString::NormalizationForm_KD}};
    const auto addReplacement = [this](const TextPattern& pattern, const std::string& content) {
        steps_.emplace_back([=](std::string_view text, bool, const Put& put) {
            pattern.split(text, [&](std::string_view part, bool matches) { put(part, matches ? content : part); });
        });
    };
    const std::string type = step.at("type");
    if (type == "Sequence") {
        for (const nlohmann::json& each : step.at("normalizers")) add(each);
    } else if (forms.contains(type)) {
        addConversion([form = forms.at(type)](std::string_view text) {
            return wholeQString(text).normalized(form).toStdString();
        });
    } else if (type == "Lowercase") {
        addConversion([](std::string_view text) { return wholeQString(text).toLower().toStdString(); });
    } else if (type == "Precompiled") {
        addCharacterMap(step.at("precompiled_charsmap"));
    } else if (type == "Replace") {
        addReplacement(TextPattern::described(step.at("pattern")), step.at("content"));
    } else if (type == "Strip") {
        const QString space = unicodeSpace;
        if (step.at("strip_left")) addReplacement(TextPattern("\\A" + space + '+'), "");
        if (step.at("strip_right")) addReplacement(TextPattern("(?<!" + space + ')' + space + "++\\z"), "");
    } else if (type == "Prepend") {
        steps_.emplace_back(
            [prefix = step.at("prepend").get<std::string>()](std::string_view text, bool, const Put& put) {
                if (!text.empty()) put(text.substr(0, 0), prefix);
                put(text, text);
            });
    } else {
        throw Error("its normaliser {} is not supported", inQuotes(type));
    }
    if (steps_.size() > mostNormaliserSteps) throw Error("its normaliser has over {} steps", mostNormaliserSteps);
}

void Normaliser::addConversion(const std::function<std::string(std::string_view)>& convert) {
    steps_.emplace_back([=](std::string_view text, bool finely, const Put& put) {
        const auto putConverted = [&](std::string_view part) { put(part, convert(part)); };
        finely ? UnicodeBreaks(UnicodeBreaks::Unit::Grapheme).split(text, putConverted) : putConverted(text);
    });
}

void Normaliser::addCharacterMap(const std::string& base64) {
    const CharacterMap map(QByteArray::fromBase64(QByteArray::fromStdString(base64)).toStdString());
    steps_.emplace_back([=](std::string_view text, bool, const Put& put) {
        UnicodeBreaks(UnicodeBreaks::Unit::Grapheme).split(text, [&](std::string_view grapheme) {
            // The tokenizers library replaces a grapheme as a whole only if it is shorter than six bytes.
            if (const auto whole = grapheme.size() < 6 ? map.find(grapheme) : std::nullopt)
                return put(grapheme, *whole);
            while (!grapheme.empty()) {
                const std::string_view character = firstCharacters(grapheme, 1);
                put(character, map.find(character).value_or(character));
                grapheme.remove_prefix(character.size());
            }
        });
    });
}

std::string Normaliser::apply(std::string_view text, std::vector<uint32_t>* origins) const {
    std::string current(text);
    if (origins != nullptr) {
        origins->resize(text.size() + 1);
        std::iota(origins->begin(), origins->end(), 0);
    }
    for (const Step& step : steps_) {
        std::string next;
        std::vector<uint32_t> nextOrigins;
        step(current, origins != nullptr, [&](std::string_view from, std::string_view to) {
            if (next.append(to).size() > mostGrowth * (text.size() + 8))
                throw Error("This tokeniser's normaliser makes the text over {} times as long.", mostGrowth);
            for (size_t i = 0; origins != nullptr && i < to.size(); ++i)
                nextOrigins.push_back((*origins)[from.data() - current.data() + (from.size() == to.size() ? i : 0)]);
        });
        current = std::move(next);
        if (origins == nullptr) continue;
        nextOrigins.push_back(static_cast<uint32_t>(text.size()));
        *origins = std::move(nextOrigins);
    }
    return current;
}

}  // namespace lexiscope
