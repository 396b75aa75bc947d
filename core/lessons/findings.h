#pragma once

#include "core/lessons/preparation.h"
#include "core/runs/model_cache.h"
#include "core/runs/seeds.h"

namespace lexiscope {

enum class Verdict { Holds, DoesNotHold, WithinNoise, NotMeasured };

std::string verdictName(Verdict verdict);

/// Two consecutive figures are in the expected order if their ranges over seeds do not overlap. The claim does not hold
/// if any such pair is tied, or is in the opposite order without overlap.
Verdict judge(Claim::Expect expect, const std::vector<Spread>& figures);

/// What was measured for one claim.
struct Finding {
    /// The workspace caches each figure, so later measurements are quick and give the same result.
    Finding(ModelCache& cache, const Preparation& preparation, Claim stated, const Progress& progress = {});

    Claim claim;
    Verdict verdict = Verdict::NotMeasured;
    std::vector<Spread> figures;  ///< One for each contender, if all could be measured.
    std::vector<size_t> seeds;
    std::string basis;  ///< The number of seeds and any cause of failure, or why there are no figures.

    /// Formats each figure as its mean ± half its range, with enough digits to tell the figures apart.
    std::vector<std::string> figureTexts() const;
    /// Returns a sentence such as "Perplexity: 112 (2-gram), 80.1 (3-gram)."
    std::string measured() const;
    Json json() const;
};

/// Returns a finding for each step, which is empty if the step has no claim.
std::vector<std::optional<Finding>> findingsOf(ModelCache& cache, const Preparation& preparation,
                                               const Progress& progress = {});

/// Returns a line of data, settings and seeds for each run that a step shows or measures.
std::vector<std::string> stepCaption(Workspace& workspace, const Preparation& preparation, const LessonStep& step);

}  // namespace lexiscope
