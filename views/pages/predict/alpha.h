#pragma once

#include "core/queries/language/language_model.h"
#include "views/pages/inquiry.h"
#include "views/pages/ngram_cards.h"

namespace lexiscope {

/// Returns a request about one run and the page's text, with the α of the page's slider if the run has one to replace.
inline CardRequest requestWithAlpha(const Inquiry& inquiry, const Run& run, const Json& options) {
    CardRequest request = inquiry.requestAbout({run}, {inquiry.text}, options);
    if (adjustableAlpha(run)) request.given["alpha"] = std::max(0.0, inquiry.choice("alpha", 0.0));
    return request;
}

/// Shows the slider, at the page's α or else the run's own, if one of the runs has an α to replace.
inline void showAlpha(AlphaSlider& slider, const Inquiry& inquiry) {
    const auto adds =
        std::ranges::find_if(inquiry.runs, [](const Run& run) { return adjustableAlpha(run).has_value(); });
    slider.setVisible(adds != inquiry.runs.end());
    if (adds != inquiry.runs.end())
        slider.setAlpha(inquiry.choice("alpha", 0.0) > 0 ? inquiry.choice("alpha", 0.0)
                                                         : adjustableAlpha(*adds).value_or(1));
}

}  // namespace lexiscope
