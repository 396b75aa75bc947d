// Writes the built-in corpora: lexiscope-derive GCIDE_FILE WORDNET_FOLDER OUTPUT_FOLDER

#include <iostream>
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
    for (const derive::Synset& synset : derive::readWordNet(arguments[2])) {
        if (synset.isHeldOut()) continue;
        lines.push_back(fmt::format("{}: {}", join(synset.words, ", "), synset.definition));
        lines.insert(lines.end(), synset.examples.begin(), synset.examples.end());
    }
    writeFile(Path(arguments[3]) / "dictionary.txt.zst", join(lines, "\n") + '\n');
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
