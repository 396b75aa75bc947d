#include "resources/derive/tasks.h"

#include <QRegularExpression>

#include <algorithm>
#include <set>

#include "core/base/random.h"
#include "core/base/strings.h"
#include "core/formats/rows.h"
#include "resources/derive/phrases.h"

namespace lexiscope::derive {
namespace {

bool isFormOf(std::string_view word, const std::string& lemma) {
    if (word == lemma) return true;
    if (lemma.size() < 2) return false;
    const std::string stem = lemma.substr(0, lemma.size() - 1);
    const std::string changed = lemma.back() == 'e' ? stem : lemma.back() == 'y' ? stem + 'i' : lemma + lemma.back();
    return std::ranges::any_of(std::array{"s", "es", "ed", "ing", "er", "est"},
                               [&](const char* ending) { return word == lemma + ending || word == changed + ending; });
}

std::string inColumns(const Words& words, size_t labelled, std::string_view label) {
    std::string rows;
    for (size_t i = 0; i < words.size(); ++i) rows += fmt::format("{}\t{}\n", words[i], i == labelled ? label : "_");
    return rows + '\n';
}

/// Returns an entry's first alternative without its notes, or "" unless that is a plain, complete sentence.
std::string sentenceIn(std::string_view entry) {
    static const QRegularExpression notes(R"(\s*(\{[^}]*\}|\[[^\]]*\]|\([^)]*\)|<[^>]*>))");
    static const QRegularExpression whole(R"(^\p{Lu}\S*( \S+){2,}[.?!]$)");
    static const QRegularExpression pattern(R"([/…\t"]|\.\.|\b(etw|jd[nms]?|sth|sb)\.)");
    const QString text = qString(entry).remove(notes).section(';', 0, 0).simplified();
    return text.contains(whole) && !text.contains(pattern) ? text.toStdString() : "";
}

}  // namespace

std::optional<size_t> illustratedWord(const Synset& synset, const Words& example) {
    const auto lower = [](const std::string& word) { return qString(word).toLower().toStdString(); };
    const auto fits = [&](const std::string& word) {
        return std::ranges::any_of(synset.words, [own = lower(word), &lower](const std::string& lemma) {
            return isFormOf(own, lower(lemma));
        });
    };
    if (std::ranges::count_if(example, fits) != 1) return std::nullopt;
    return std::ranges::find_if(example, fits) - example.begin();
}

std::vector<TaskRow> wordNetRows(const std::vector<Synset>& synsets) {
    const std::map<char, std::string> classes{{'n', "noun"}, {'v', "verb"}, {'a', "adjective"}, {'r', "adverb"}};
    std::vector<TaskRow> rows;
    for (const Synset& synset : synsets) {
        const std::string part = synset.isForTesting() ? "-test" : synset.isHeldOut() ? "-valid" : "";
        // WordNet sorts only nouns and verbs by their meaning.
        const bool sorted = synset.id[0] == 'n' || synset.id[0] == 'v';
        if (sorted && !synset.definition.empty())
            rows.push_back(
                {"category", part, synset.definition, fmt::format("{}\t{}\n", synset.definition, synset.supersense)});
        for (const std::string& example : synset.examples) {
            const Words words = wordsOf(example);
            const auto position = illustratedWord(synset, words);
            if (!position || words.front() == "#") continue;
            rows.push_back({"pos", part, example, inColumns(words, *position, classes.at(synset.id[0]))});
            if (sorted) rows.push_back({"supersense", part, example, inColumns(words, *position, synset.supersense)});
        }
    }
    return rows;
}

std::vector<std::pair<std::string, std::string>> sentencePairs(std::string_view line) {
    const size_t middle = line.find("::");
    if (middle == std::string_view::npos || line.starts_with('#')) return {};
    const std::vector<std::string_view> german = split(line.substr(0, middle), '|');
    const std::vector<std::string_view> english = split(line.substr(middle + 2), '|');
    std::vector<std::pair<std::string, std::string>> pairs;
    for (size_t i = 0; i < german.size() && german.size() == english.size(); ++i) {
        if (german[i].find_first_of(".?!") == std::string_view::npos) continue;
        std::pair pair(sentenceIn(german[i]), sentenceIn(english[i]));
        if (!pair.first.empty() && !pair.second.empty()) pairs.push_back(std::move(pair));
    }
    return pairs;
}

std::vector<TaskRow> translationRows(const Path& dictionary) {
    std::set<std::string> seen;
    std::vector<TaskRow> rows;
    for (const std::string& line : readLines(dictionary)) {
        for (const auto& [german, english] : sentencePairs(line)) {
            const uint64_t lot = Random(stableHash(german)).next() % 20;
            if (seen.insert(german).second)
                rows.push_back({"de-en",
                                lot == 0   ? "-test"
                                : lot == 1 ? "-valid"
                                           : "",
                                english, fmt::format("{}\t{}\n", german, english)});
        }
    }
    return rows;
}

std::map<std::string, std::string> synonymFiles(const std::vector<Synset>& synsets) {
    static const QRegularExpression plain("^[a-z]{2,}$");
    std::map<std::string, std::string> files;
    std::set<std::pair<std::string, std::string>> seen;
    for (const bool heldOut : {false, true}) {
        for (const Synset& synset : synsets) {
            if (synset.isHeldOut() != heldOut) continue;
            Words words = synset.words;
            std::erase_if(words, [](const std::string& word) { return !qString(word).contains(plain); });
            for (size_t i = 0; i < words.size(); ++i) {
                for (size_t j = i + 1; j < words.size(); ++j) {
                    if (!seen.insert(std::minmax(words[i], words[j])).second) continue;
                    const std::string line = fmt::format("{}\t{}\n", words[i], words[j]);
                    const size_t lot = Random(stableHash(line)).below(25);
                    const std::string part = heldOut ? "-new" : lot == 0 ? "-valid" : lot == 1 ? "-test" : "";
                    files.try_emplace("synonyms" + part, "text1\ttext2\n").first->second += line;
                }
            }
        }
    }
    return files;
}

std::map<std::string, std::string> taskFiles(const std::vector<TaskRow>& rows, std::string trainingText) {
    std::vector<std::string> heldOut;
    for (const TaskRow& row : rows) {
        if (row.part.empty()) trainingText.append(row.english) += '\n';
        if (!row.part.empty()) heldOut.push_back(row.english);
    }
    const std::vector<bool> known = occurIn(trainingText, heldOut);
    const std::map<std::string, std::string> headers{{"category", "text\tlabel\n"}, {"de-en", "de\ten\n"}};
    std::map<std::string, std::string> files;
    for (size_t next = 0; const TaskRow& row : rows) {
        if (!row.part.empty() && known[next++]) continue;
        files.try_emplace(row.task + row.part, headers.contains(row.task) ? headers.at(row.task) : "").first->second +=
            row.written;
    }
    return files;
}

}  // namespace lexiscope::derive
