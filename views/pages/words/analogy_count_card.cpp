#include "views/pages/words/analogy_count_card.h"

#include "core/queries/words/analogy_count.h"
#include "core/runs/downloads.h"

namespace lexiscope {

AnalogyCountCard::AnalogyCountCard(Session& session)
    : QueryCard("Analogy score"), action_(new BackgroundAction(session)) {
    addBelow(downloadRow_);
    addBelow(action_);
    downloadRow_->hide();
}

void AnalogyCountCard::showCounts(const Inquiry& inquiry) {
    asked_ = inquiry;
    std::erase_if(asked_.runs, [](const Run& run) { return !AnalogyCount::suits(run); });
    // The count of every other run names the starter's.
    if (asked_.runs.size() > 1) std::erase_if(asked_.runs, std::mem_fn(&Run::isStarter));
    setVisible(!asked_.runs.empty());
    if (asked_.runs.empty()) return;
    std::vector<CardRequest> requests = asked_.requestForEach({});
    for (CardRequest& request : requests)
        request.revision = exists(AnalogyCount::googleFile(inquiry.cache->workspace()));
    askEach<AnalogyCount>(requests, [this](const std::vector<Attempt<AnalogyCount>>& attempts) {
        Words lines;
        lines.reserve(attempts.size());
        for (const auto& [run, count, failure, unknown] : attempts)
            lines.push_back(count ? count->sentence() : failure);
        setCaption(qString(join(lines, "\n")));
        downloadRow_->setVisible(attempts.front().answer && !attempts.front().answer->isGoogle);
    });
}

void AnalogyCountCard::download() {
    action_->start(
        [](Workspace& workspace, const Progress& progress) {
            return installDownload(workspace, downloadNamed(AnalogyCount::googleDownload), progress);
        },
        [this](const Words&) { showCounts(Inquiry(asked_)); });
}

}  // namespace lexiscope
