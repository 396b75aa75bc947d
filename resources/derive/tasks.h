// The built-in tasks.
#pragma once

#include <map>
#include <optional>

#include "core/text/task.h"
#include "resources/derive/wordnet.h"

namespace lexiscope::derive {

struct TaskRow {
    std::string task;
    std::string part;     ///< "", "-valid" or "-test".
    std::string english;  ///< What a model could have read before.
    std::string written;  ///< As it stands in the task's file.
};

/// Which of an example's words is one of the synset's, or a regular form of one. None if that is not just one.
std::optional<size_t> illustratedWord(const Synset& synset, const Words& example);
/// For "pos", "supersense" and "category".
std::vector<TaskRow> wordNetRows(const std::vector<Synset>& synsets);
/// The whole sentences in one line of Ding's German-English dictionary, with their translations.
std::vector<std::pair<std::string, std::string>> sentencePairs(std::string_view line);
/// For "de-en".
std::vector<TaskRow> translationRows(const Path& dictionary);

/// The files of "synonyms" by name: pairs of words in one synset, without names and phrases. No pair is in two parts.
/// "-valid" and "-test" are single pairs that were taken out, and "-new" has all those of some synsets.
std::map<std::string, std::string> synonymFiles(const std::vector<Synset>& synsets);

/// The text of each file by name. A held-out example is dropped if it occurs in `trainingText`, which is every corpus's
/// training part, or in the training part of a task.
std::map<std::string, std::string> taskFiles(const std::vector<TaskRow>& rows, std::string trainingText);

}  // namespace lexiscope::derive
