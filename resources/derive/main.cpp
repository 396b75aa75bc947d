// Writes the built-in corpora: lexiscope-derive GCIDE_FILE WORDNET_FOLDER OUTPUT_FOLDER

#include <iostream>
#include <set>
#include <span>

#include "core/base/error.h"
#include "core/base/strings.h"
#include "resources/derive/gcide.h"
#include "resources/derive/wordnet.h"

int main(int argc, char** argv) try {
    using namespace lexiscope;
    const std::span arguments(argv, argc);
    if (arguments.size() != 4) throw UsageError("Usage: lexiscope-derive GCIDE_FILE WORDNET_FOLDER OUTPUT_FOLDER");

    std::vector<std::string> lines = derive::readGcide(arguments[1]);
    std::set<std::string> heldOut;
    for (const derive::Synset& synset : derive::readWordNet(arguments[2])) {
        std::vector<std::string> own = synset.examples;
        own.insert(own.begin(), fmt::format("{}: {}", join(synset.words, ", "), synset.definition));
        if (synset.isHeldOut()) heldOut.insert(own.begin(), own.end());
        lines.insert(lines.end(), own.begin(), own.end());
    }
    // By their text, since two synsets may share an example.
    std::erase_if(lines, [&](const std::string& line) { return heldOut.contains(line); });
    writeFile(Path(arguments[3]) / "dictionary.txt.zst", join(lines, "\n") + '\n');
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
