#include "views/pages/data/download_dialog.h"

#include "views/widgets/controls.h"

namespace lexiscope {

DownloadDialog::DownloadDialog(QWidget* parent) : QDialog(parent) {
    setWindowTitle("Download");
    resize(860, 440);
    Table catalogue = downloadTable();
    catalogue.eraseColumn("Name");
    table_->setAccessibleName("Public data");
    table_->setTable(catalogue);
    table_->setCurrentRow(0);
    QPushButton* download = makeButton("Download", "primary", [this] { accept(); });
    auto* column = new QVBoxLayout(this);
    column->addWidget(makeLabel(
        "Public data has licences of its own. Check that one allows your use before you download.", "caption"));
    column->addWidget(table_, 1);
    column->addLayout(makeRow({makeButton("Open a file instead…", "link", [this] { done(openInstead); }), nullptr,
                               makeButton("Cancel", "", [this] { reject(); }), download}));
    download->setDefault(true);
}

const Download& DownloadDialog::chosen() const {
    return downloadCatalogue().at(std::max(0, table_->currentRow()));
}

}  // namespace lexiscope
