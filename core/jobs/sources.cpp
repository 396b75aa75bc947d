#include "core/jobs/sources.h"

#include "core/formats/sheet.h"
#include "core/text/builtin.h"

namespace lexiscope {

Corpus readSource(const Path& workspace, const std::string& source, const std::string& encoding,
                  const Progress& progress) {
    if (source.empty()) throw UsageError("Name a corpus: a file, a folder or builtin:dictionary.");
    if (source.starts_with(builtinPrefix)) return readBuiltinCorpus(source, progress);
    if (!source.starts_with(storedPrefix)) return readCorpus(source, encoding, progress);
    Workspace opened(workspace);
    return loadCorpus(opened, findCorpus(opened, source.substr(storedPrefix.size())), progress);
}

Corpus readTaskSource(const Path& workspace, const std::string& source, const std::string& encoding,
                      const Progress& progress) {
    Corpus corpus = readSource(workspace, source, encoding, progress);
    return source.starts_with(storedPrefix) ? corpus : withGoldLabels(std::move(corpus), encoding);
}

}  // namespace lexiscope
