#pragma once

#include "views/pages/background_action.h"
#include "views/pages/inquiry.h"
#include "views/pages/query_card.h"

namespace lexiscope {

/// Says how many analogies each run gets right, and offers to download Google's questions.
class AnalogyCountCard : public QueryCard {
public:
    explicit AnalogyCountCard(Session& session);
    void showCounts(const Inquiry& inquiry);

private:
    void download();

    BackgroundAction* action_;
    QWidget* downloadRow_ =
        wrapLayout(makeRow({makeButton("Download Google's analogies", "link", [this] { download(); }), nullptr}));
    Inquiry asked_;
};

}  // namespace lexiscope
