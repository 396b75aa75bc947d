#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "core/base/error.h"
#include "core/base/files.h"

namespace lexiscope {

/// N-best lists: the hypotheses that a speech recogniser or a translation system proposed for each input.
struct NbestLists {
    struct Candidate {
        std::string text;
        double score = 0;  ///< A log score in base e; higher is better.
    };
    struct List {
        std::string id;
        std::vector<Candidate> candidates;
        std::optional<std::string> reference;
    };

    std::vector<List> lists;
    Warnings warnings;
};

/// The default weights of the parts of an ESPnet score. ESPnet's own language model is left out.
constexpr const char* usualScoreParts = "decoder=0.6,ctc=0.4";

/// Reads a table of id, score and text (in any order, if a header names them), or an ESPnet folder of Nbest_recog
/// folders and ref_wer.trn. `references` has lines of "id text" or "text (id)".
NbestLists readNbest(const Path& path, const Path& references = {}, const std::string& scoreParts = usualScoreParts);

/// Model-written lists that come with their references. readNbest takes these names in place of a path.
constexpr std::array<const char*, 2> builtinLists{"builtin:transcripts", "builtin:translations"};

/// Makes a single n-best list. Each candidate may end in its score, in round brackets.
NbestLists typedCandidates(const std::vector<std::string>& candidates);

}  // namespace lexiscope
