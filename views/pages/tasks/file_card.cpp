#include "views/pages/tasks/file_card.h"

#include "core/queries/tasks/bulk_labels.h"
#include "core/queries/tasks/label.h"
#include "views/widgets/controls.h"

namespace lexiscope {

FileCard::FileCard(TableFigure* rows) : QueryCard("Label a file", rows), rows_(rows) {
    rows->setAccessibleName("Labelled rows");
    QPushButton* open = makeFileButton("Choose a file…", "", "A table of texts, or plain text with one on each line",
                                       [this](const std::string& path) { Q_EMIT chosen(path); });
    addBelow(wrapLayout(makeFlow({open, nullptr})));
}

void FileCard::showFile(const Inquiry& inquiry) {
    const std::string path = inquiry.choice("file");
    if (path.empty() || inquiry.runs.front().weights.empty())
        return showMessage("A table of texts, or plain text with one on each line, gets a column of predictions.");
    ask<Labels>(inquiry.request({}, {{"file", path}}),
                [this, name = Path(path).filename().string()](const Answer<Labels>& found) {
                    const BulkLabels& labelled = found->file.value();
                    setCaption(qString(fmt::format("{} · {} · Export saves them as CSV", name,
                                                   countOf(labelled.table.rows.size(), "row"))));
                    setNote(qString(join(labelled.warnings, " ")), "warning");
                    rows_->setTable(labelled.table);
                });
}

}  // namespace lexiscope
