// Writes the built-in corpora and tasks.

#include <iostream>
#include <map>
#include <set>
#include <span>

#include "core/base/error.h"
#include "core/base/strings.h"
#include "resources/derive/gcide.h"
#include "resources/derive/prose.h"
#include "resources/derive/tasks.h"

int main(int argc, char** argv) try {
    using namespace lexiscope;
    const std::span arguments(argv, argc);
    if (arguments.size() != 5)
        throw UsageError("Usage: lexiscope-derive GCIDE_FILE WORDNET_FOLDER OUTPUT_FOLDER DING_FILE < VERSES");

    const std::string verses(std::istreambuf_iterator(std::cin), {});
    if (verses.empty()) throw Error("No verses came on standard input.");
    std::string trainingText;
    const auto write = [&](const std::string& name, const std::string& text) {
        writeFile(Path(arguments[3]) / (name + ".txt.zst"), text);
        if (!name.ends_with("-valid") && !name.ends_with("-test")) trainingText += text;
    };
    for (const auto& [name, text] : derive::splitChapters(verses)) write(name, text);

    std::map<std::string, std::vector<std::string>> corpora{{"dictionary", derive::readGcide(arguments[1])}};
    std::set<std::string> heldOut;
    const std::vector<derive::Synset> synsets = derive::readWordNet(arguments[2]);
    for (const derive::Synset& synset : synsets) {
        const auto add = [&](const std::string& corpus, const std::string& definition) {
            std::vector<std::string> own = synset.examples;
            own.insert(own.begin(), definition);
            if (synset.isHeldOut()) heldOut.insert(own.begin(), own.end());
            corpora[corpus].insert(corpora[corpus].end(), own.begin(), own.end());
        };
        add("dictionary", fmt::format("{}: {}", join(synset.words, ", "), synset.definition));
        add(synset.isForTesting() ? "sentences-test"
            : synset.isHeldOut()  ? "sentences-valid"
                                  : "sentences",
            synset.definition);
    }
    for (auto& [name, lines] : corpora) {
        // Held-out lines are matched by text, since two synsets may share a definition or an example.
        if (!name.starts_with("sentences-"))
            std::erase_if(lines, [&](const std::string& line) { return heldOut.contains(line); });
        write(name, join(lines, "\n") + '\n');
    }

    std::vector<derive::TaskRow> rows = derive::wordNetRows(synsets);
    std::ranges::move(derive::translationRows(arguments[4]), std::back_inserter(rows));
    for (const auto& [name, text] : derive::taskFiles(rows, trainingText)) write(name, text);
    for (const auto& [name, text] : derive::synonymFiles(synsets)) write(name, text);
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
