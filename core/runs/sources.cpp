#include "core/runs/sources.h"

#include "core/formats/running_text.h"
#include "core/formats/sheet.h"
#include "core/text/builtin.h"

namespace lexiscope {

namespace {

Corpus readWhole(const Path& workspace, const std::string& source, const std::string& encoding,
                 const Progress& progress) {
    if (source.empty()) throw UsageError("Name a corpus: a file, a folder or builtin:dictionary.");
    if (source.starts_with(builtinPrefix)) return readBuiltinCorpus(source, progress);
    if (!source.starts_with(storedPrefix)) return readCorpus(source, encoding, progress);
    Workspace opened(workspace);
    return loadCorpus(opened, findCorpus(opened, source.substr(storedPrefix.size())), progress);
}

}  // namespace

Corpus readSource(const Path& workspace, const std::string& source, const SourceReading& reading,
                  const Progress& progress) {
    Corpus corpus = readWhole(workspace, source, reading.encoding, progress);
    // A stored text has already been converted to running text, unless it was stored as labelled data.
    const std::string format = corpus.textDefaults.value("format", "");
    const bool table =
        format == "csv" || format == "tsv" || format == "jsonl" || format.starts_with("conll") || format == "lines";
    if (corpus.source.starts_with(builtinPrefix) || (source.starts_with(storedPrefix) && !table)) return corpus;
    return runningText(std::move(corpus), reading.given);
}

Corpus readTaskSource(const Path& workspace, const std::string& source, const std::string& encoding,
                      const Progress& progress) {
    Corpus corpus = readWhole(workspace, source, encoding, progress);
    return source.starts_with(storedPrefix) ? corpus : withClassFolders(withGoldLabels(std::move(corpus), encoding));
}

}  // namespace lexiscope
