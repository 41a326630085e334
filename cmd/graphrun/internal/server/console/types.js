// Writes src/schema.ts from the API's description. With --check, it only fails if that file is out of date.
import { readFile, writeFile } from 'node:fs/promises';
import process from 'node:process';
import { URL } from 'node:url';
import openapiTS, { astToString } from 'openapi-typescript';

const DESCRIPTION = new URL('../../../../../api/openapi.json', import.meta.url);
const TYPES = new URL('src/schema.ts', import.meta.url);
const NOTICE = '// Code generated from api/openapi.json by `npm run build`. DO NOT EDIT.\n';

const description = JSON.parse(await readFile(DESCRIPTION, 'utf8'));

// Go writes an empty list as null, unless the field is optional: then it leaves the field out.
for (const { properties = {}, required = [] } of Object.values(description.components.schemas)) {
  for (const [name, field] of Object.entries(properties)) {
    if (!required.includes(name) && Array.isArray(field.type)) field.type = field.type.find((type) => type !== 'null');
  }
}

// The console uses the bodies alone. Each becomes a type with its schema's name.
const options = { rootTypes: true, rootTypesNoSchemaPrefix: true, rootTypesKeepCasing: true, defaultNonNullable: false };
const types = NOTICE + astToString(await openapiTS({ ...description, paths: {} }, options));

if (!process.argv.includes('--check')) {
  await writeFile(TYPES, types);
} else if (types !== (await readFile(TYPES, 'utf8'))) {
  throw new Error('src/schema.ts is out of date: run `make scripts`');
}
