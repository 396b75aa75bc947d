#pragma once

#include "core/queries/language/language_model.h"
#include "views/pages/inquiry.h"

namespace lexiscope {

/// Returns a request about one run and the page's text, with the α of the page's slider if the run has one to replace.
inline CardRequest requestWithAlpha(const Inquiry& inquiry, const Run& run, const Json& options) {
    CardRequest request = inquiry.requestAbout({run}, {inquiry.text}, options);
    if (adjustableAlpha(run)) request.given["alpha"] = std::max(0.0, inquiry.choice("alpha", 0.0));
    return request;
}

}  // namespace lexiscope
