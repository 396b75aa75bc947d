#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/text/corpus.h"

namespace lexiscope {

/// Data that comes with the program.
struct Builtin {
    std::string source;  ///< "builtin:NAME"
    std::string title;
    std::string credit;
    std::string file;  ///< The file's name in the data folder.
    Json textDefaults = Json::object();

    std::string valid;                  ///< The source of the validation set, if the split is fixed.
    std::function<std::string()> make;  ///< Generates the text, for data without a file.

    Path path() const { return dataFolder() / file; }
};

constexpr std::string_view builtinPrefix = "builtin:";

const std::vector<Builtin>& builtinCorpora();
/// Labelled data and translations. Each task has a "-valid" and a "-test" split.
const std::vector<Builtin>& builtinTasks();
/// Returns null if the source is neither a built-in corpus nor a built-in task.
const Builtin* findBuiltinCorpus(std::string_view source);
const Builtin& builtinAnalogies();
const Builtin& builtinMinimalPairs();

/// Throws, listing the choices, if `source` is not a built-in corpus.
Corpus readBuiltinCorpus(std::string_view source, const Progress& progress = {});

}  // namespace lexiscope
